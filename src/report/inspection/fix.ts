import type { RatedFinding } from '../../core/inspection.js';
import type { Activation } from '../../fix/activations.js';
import type { Repair } from '../../fix/fix-folder.js';
import { plural } from '../../support/text.js';
import { type Block, heading, line, list, nested, paragraph, section } from '../render/blocks.js';

const nouns: Record<Activation['kind'], string> = {
  hook: 'Hook',
  server: 'MCP server',
  helper: 'Helper',
  allow: 'Allow rule',
  mode: 'Permission mode',
};

const placeOf = ({ file, line: number, code }: RatedFinding): string => `${file}:${number} (${code})`;

/** What was fixed and what wasn't. It stands before the findings that remain. */
export function fixBlocks({ isDryRun, fixed, skipped, activated, files }: Repair): Block[] {
  const done = `${isDryRun ? 'Would fix' : 'Fixed'} ${plural(fixed.length, 'finding')} in ${plural(files.length, 'file')}`;
  const idle = skipped.length > 0 ? 'No fix could be made' : 'Nothing for --fix to do';
  const skips = skipped.length > 0 ? `; ${skipped.length} skipped` : '';
  return [
    heading(isDryRun ? 'Fixes (dry run)' : 'Fixes', 1),
    paragraph(
      `${fixed.length > 0 ? done : idle}${skips}.${isDryRun ? ' Nothing was written.' : ''}`,
      skipped.length > 0 ? 'warn' : fixed.length > 0 ? 'good' : undefined,
    ),
    ...section(
      isDryRun ? 'Would fix' : 'Fixed',
      list(
        fixed.flatMap((finding) => [
          line(`${placeOf(finding)}: ${finding.message}`),
          nested(line(finding.fix, 'good')),
        ]),
      ),
    ),
    ...section(
      isDryRun ? 'Would change' : 'Changed',
      list(files.map(({ file, movedTo }) => line(movedTo === null ? file : `${file}, moved to ${movedTo}`))),
    ),
    ...section(
      isDryRun ? 'Would come to life' : 'Brought to life',
      activated.length > 0
        ? [
            paragraph(
              `These were dormant, and ${isDryRun ? 'would' : 'now'} take effect. Check that you want them.`,
              'warn',
            ),
            ...list(activated.map(({ kind, name, file }) => line(`${nouns[kind]} ${name}, in ${file}`))),
          ]
        : [],
    ),
    ...section(
      'Skipped',
      list(
        skipped.flatMap(({ finding, reason }) => [
          line(`${placeOf(finding)}: ${finding.subject}`),
          nested(line(reason, 'warn')),
        ]),
      ),
    ),
  ];
}

/** The diff of some files, to be read. */
export const diffBlocks = (files: Repair['files']): Block[] =>
  section(
    'Diff',
    files.map(({ readable }) => ({
      kind: 'code',
      language: 'diff',
      lines: readable.replace(/\r?\n$/, '').split(/\r?\n/),
    })),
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
