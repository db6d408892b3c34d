import { inspectSaved } from './inspections.js';

export const inspect = (t, name, rule, files, more) =>
  inspectSaved(t, name, { on: 'pi', rules: [rule], files, ...more });

export const piSkill = (name, matter = 'description: Takes notes.', body = 'Body.') =>
  `---\nname: ${name}\n${matter}\n---\n${body}\n`;

/** An extension that blocks on an event. */
export const gate = (event = 'tool_call') => `export default (pi) => pi.on('${event}', () => ({ block: true }));\n`;

/** What the findings' edits would write. */
export const editsOf = ({ findings }) =>
  findings.flatMap(({ edits = [] }) => edits.map(({ to, value }) => value ?? to)).sort();

export const sorted = ({ brief }) => brief.toSorted();

export const subjects = ({ findings }) => findings.map(({ subject }) => subject).sort();

/** An `edit` that changes what pi printed on stderr. */
export const printing = (change) => (recording) => ({
  ...recording,
  ended: { ...recording.ended, stderr: change(recording.ended.stderr) },
});
