export const finding = (subject, severity = 'warning', more = {}) => ({
  ...{ code: `code-${subject}`, file: 'f', line: 1, subject, severity, message: '' },
  edits: [{ file: subject, kind: 'make-executable' }],
  ...more,
});
export const unfixable = (subject, severity, more) => finding(subject, severity, { edits: undefined, ...more });
export function outcomeOf(made, resultsOf, policy = []) {
  const draft = [...made].map((location) => ({ after: { location, mode: 0, bytes: '' } }));
  const results = [resultsOf(made)]
    .flat()
    .map((result) => ({ title: 'H', version: '1', findings: [], ignored: [], items: [], ...result }));
  return { draft, results, policy, nameOnDisk: (file) => file };
}
