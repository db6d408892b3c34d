import { type Row, rootVariable } from '../../../core/row.js';
import { shellQuote } from '../../../support/text.js';
import type { SessionPlan, Trial } from '../../inspector.js';
import { programKinds } from '../../shared/config/declared-programs.js';
import { fromCell, inCell, resolveFrom } from '../../subject.js';
import { marketplaceFile, ownMarketplace, type Plugin, pluginCache } from './plugins.js';
import type { CodexSurvey } from './survey.js';
import { watchingHooks } from './watch.js';

export const sessionPlan = (survey: CodexSurvey): SessionPlan => ({
  id: 'first-request',
  row(base, withPrograms) {
    const hasPlugins = survey.plugins.length > 0 || survey.marketplace !== undefined;
    const starts = (kind: string) => withPrograms && survey.declared.some((program) => program.kind === kind);
    const installed = hasPlugins ? withPlugins(base, survey) : base;
    const row = starts(programKinds.hook) ? watchingHooks(installed) : installed;
    return {
      ...row,
      // Consent to inspect stands for the review that a user gives each hook.
      flags: { ...row.flags, 'dangerously-bypass-hook-trust': starts(programKinds.hook) },
      // Left alone, Codex sends its first request without a server that is only slow.
      ...(starts(programKinds.server) && { settings: { mcp_optional_startup_grace_ms: 15_000 } }),
    };
  },
});

/** `step` is `marketplace`, or a plugin's place in the survey. */
const reportFile = (step: string | number): string => `.probe/install-${step}.txt`;

/** Installs each plugin with Codex's own commands. A command that fails leaves what it printed. */
function withPlugins(base: Row, survey: CodexSurvey): Row {
  const { marketplace, plugins } = survey;
  const unlisted = plugins.find((plugin) => plugin.index === undefined && !plugin.isInstalled);
  const add = (folder: string) => `marketplace add "$PROBE_ROOT"/${shellQuote(folder)}`;
  const steps: [string | number, string][] = [
    ...(marketplace ? [['marketplace', add(inCell(survey, marketplace.root))] as [string, string]] : []),
    ...(unlisted ? [[ownMarketplace, add('.')] as [string, string]] : []),
    ...plugins.flatMap((plugin, index): [number, string][] =>
      plugin.isInstalled ? [] : [[index, `add -- ${shellQuote(`${plugin.name}@${plugin.marketplace}`)}`]],
    ),
  ];
  const own = unlisted && {
    name: ownMarketplace,
    plugins: [{ name: unlisted.name, source: `./${inCell(survey, '.')}` }],
  };
  return {
    ...base,
    flags: { enable: 'plugins' },
    files: { ...base.files, ...(own && { [marketplaceFile]: { text: JSON.stringify(own) } }) },
    setup: steps.map(([step, words]) => {
      const report = `"${rootVariable}"/${reportFile(step)}`;
      return `cd "$HOME"; if "$PROBE_HARNESS" --enable plugins plugin ${words} >${report} 2>&1; then rm ${report}; fi`;
    }),
    extract: Object.fromEntries(steps.map(([step]) => [`install-${step}`, { from: reportFile(step), match: '.+' }])),
  };
}

/** What Codex printed, if a step of the installation failed. */
export const installFailure = ({ evidence }: Trial, step: string | number): string | undefined =>
  evidence.files[`${evidence.root}/${reportFile(step)}`] ?? undefined;

/** Spells a path of the cell. A file in Codex's copy of a plugin is the one that it was copied from. */
export function fromSession(survey: CodexSurvey, cellFile: string): string | undefined {
  const file = fromCell(survey, cellFile);
  const cacheOf = ({ marketplace, name }: Plugin) => `${pluginCache}/${marketplace}/${name}/`;
  const plugin = survey.plugins.find((candidate) => !candidate.isInstalled && file?.startsWith(cacheOf(candidate)));
  if (!plugin || file === undefined) return file;
  return resolveFrom(survey, plugin.folder, file.slice(cacheOf(plugin).length).replace(/^[^/]+/, '.'));
}
