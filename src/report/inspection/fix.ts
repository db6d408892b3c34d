import type { RatedFinding } from '../../core/inspection.js';
import type { Activation } from '../../fix/activations.js';
import type { Repair } from '../../fix/fix-folder.js';
import { plural } from '../../support/text.js';
import { type Block, code, heading, line, list, nested, paragraph, section } from '../render/blocks.js';
import { describePlace } from '../targets.js';

const nouns: Record<Activation['kind'], string> = {
  hook: 'Hook',
  server: 'MCP server',
  helper: 'Helper',
  allow: 'Allow rule',
  mode: 'Permission mode',
};

const locate = (finding: RatedFinding): string => `${describePlace(finding)} (${finding.code})`;

/** Says what was fixed and what wasn't. It stands before the findings that remain. */
export function fixBlocks(repair: Repair): Block[] {
  const { isDryRun, fixed, skipped, activated, files } = repair;
  const fixes = fixed.flatMap((finding) => [
    line(`${locate(finding)}: ${finding.message}`),
    nested(line(finding.fix, 'good')),
  ]);
  const changed = files.map(({ file, movedTo }) => line(movedTo === null ? file : `${file}, moved to ${movedTo}`));
  const caution = `These were dormant, and ${isDryRun ? 'would' : 'now'} take effect. Check that you want them.`;
  const woken = list(activated.map(({ kind, name, file }) => line(`${nouns[kind]} ${name}, in ${file}`)));
  const skips = skipped.flatMap(({ finding, reason }) => [
    line(`${locate(finding)}: ${finding.subject}`),
    nested(line(reason, 'warn')),
  ]);
  return [
    heading(isDryRun ? 'Fixes (dry run)' : 'Fixes', 1),
    summariseRepair(repair),
    ...section(isDryRun ? 'Would fix' : 'Fixed', list(fixes)),
    ...section(isDryRun ? 'Would change' : 'Changed', list(changed)),
    ...section(
      isDryRun ? 'Would come to life' : 'Brought to life',
      woken.length > 0 ? [paragraph(caution, 'warn'), ...woken] : [],
    ),
    ...section('Skipped', list(skips)),
  ];
}

function summariseRepair({ isDryRun, fixed, skipped, files }: Repair): Block {
  const done = `${isDryRun ? 'Would fix' : 'Fixed'} ${plural(fixed.length, 'finding')} in ${plural(files.length, 'file')}`;
  const unwritten = isDryRun ? ' Nothing was written.' : '';
  if (skipped.length > 0)
    return paragraph(
      `${fixed.length > 0 ? done : 'No fix could be made'}; ${skipped.length} skipped.${unwritten}`,
      'warn',
    );
  return fixed.length > 0
    ? paragraph(`${done}.${unwritten}`, 'good')
    : paragraph(`Nothing for --fix to do.${unwritten}`);
}

/** The diff of some files, for a person to read. */
export const diffBlocks = (files: Repair['files']): Block[] =>
  section(
    'Diff',
    files.flatMap(({ readable }) => code(readable.replace(/\r?\n$/, '').split(/\r?\n/), 'diff')),
  );

/** The diff that `git apply` takes. */
export const patchText = ({ files }: Repair): string => files.map(({ exact }) => exact).join('');

export function fixJson(repair: Repair) {
  const brief = ({ code, severity, file, line: number, subject, message, fix }: RatedFinding) => ({
    code,
    severity,
    file,
    line: number,
    subject,
    message,
    fix,
  });
  return {
    dryRun: repair.isDryRun,
    fixed: repair.fixed.map(brief),
    skipped: repair.skipped.map(({ finding, why, reason }) => ({ ...brief(finding), why, reason })),
    activated: repair.activated,
    files: repair.files.map(({ file, movedTo }) => ({ file, movedTo })),
    diff: patchText(repair),
  };
}
