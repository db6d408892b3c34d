import test from 'ava';
import { failsAt } from '#src/core/inspection.js';
import { inspectionBlocks } from '#src/report/inspection/answer.js';
import { inspectionJson } from '#src/report/inspection/json.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { finding, result, shown } from '../../../helpers/inspect/inspection-results.js';
import { accepted, edits, entryUses, sarifOf } from './accepted.js';

const mixed = [
  finding({ code: 'rule-shadowed', severity: 'note' }),
  finding({ code: 'hook-matcher', severity: 'warning', edits }),
  finding(),
  finding({ code: 'settings-dropped', file: 'z.json', edits: [{ kind: 'save-as-utf8', file: '~/z.json' }] }),
];

test('the worst finding comes first, and each shows its severity', (t) => {
  const titles = [
    'error: z.json:3 (settings-dropped)',
    'error: a.md:3 (not-loaded)',
    'warning: a.md:3 (hook-matcher)',
    'note: a.md:3 (rule-shadowed)',
  ];
  const target = result({ findings: mixed });
  t.deepEqual(shown(target).match(/^(error|warning|note): .*/gm), titles);
  t.deepEqual(renderMarkdown(inspectionBlocks('repo', [target])).match(/(?<=^### ).*/gm), titles);
  t.regex(shown(target), /\n4 findings: 2 errors, 1 warning, 1 note\.\n--fix can try to mend 1 finding\.\n/);
});

test('results fail at a severity that a finding reaches', (t) => {
  const results = [result({ ignored: [accepted] }), result({ findings: [finding({ severity: 'warning' })] })];
  t.deepEqual(
    ['error', 'warning', 'note', undefined].map((lowest) => failsAt(results, lowest)),
    [false, true, true, true],
  );
});

test('findings with the same wording are one entry, with every place and subject', (t) => {
  const findings = Array.from({ length: 30 }, (_, n) => finding({ file: `${n}.md`, subject: `s${n}` }));
  const text = shown(result({ findings }));
  t.regex(text, /error: 0\.md:3 and 29 more \(not-loaded\)\n {2}It is lost\.\n/);
  t.is(text.match(/Fix: Move it/g).length, 1);
  for (const { file, subject } of findings.slice(1)) t.true(text.includes(`Likewise ${file}:3, subject: ${subject}\n`));
  t.is(inspectionJson([result({ findings })]).findings.length, 30);
  t.is(sarifOf(result({ findings })).runs[0].results.length, 30);
});

test("wording that differs only in each place's own names is said once", (t) => {
  const about = (name, subject) =>
    finding({ file: `${name}/SKILL.md`, subject, message: `${name} names ${subject}.`, fix: `Edit ${name}/SKILL.md.` });
  const text = shown(result({ findings: [about('one', 'X(*)'), about('two', 'X(*)'), about('three', 'Y')] }));
  t.regex(text, /3 findings, all errors\./);
  t.regex(
    text,
    /Subject: X\(\*\)\n {2}Likewise two\/SKILL\.md:3, subject: X\(\*\)\n {2}Likewise three\/SKILL\.md:3, subject: Y\n\n/,
  );
});

test('repeats of one cause keep what differs under each place', (t) => {
  const findings = ['Bash', 'Edit'].map((name, line) => finding({ cause: 'x', line, fix: `Write ${name}.` }));
  const text = shown(result({ findings: [...findings, finding({ cause: 'y' })] }));
  t.regex(text, /Fix: Write Bash\.\n {2}Subject: a\n {2}Likewise a\.md:1\n {4}Fix: Write Edit\.\n\nerror: a\.md:3 \(/);
});

test('accepted findings are counted and listed, and an entry that matches nothing is said', (t) => {
  const text = shown(result({ ignored: [accepted], entryUses }));
  t.regex(text, /\nNo findings; 1 ignored\.\n/);
  t.regex(text, /\.probe\.yaml:7: the entry for misplaced in x\/\* no longer matches/);
  t.regex(text, /a\.md:3 \(not-loaded\), by \.probe\.yaml:4: It is a draft\./);
});
