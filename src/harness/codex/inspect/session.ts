import { type Row, rootVariable } from '../../../core/row.js';
import { shellQuote } from '../../../support/text.js';
import type { Trial } from '../../inspector.js';
import { programKinds } from '../../shared/config/declared-programs.js';
import { type SentFile, sentFiles } from '../../shared/prose/items.js';
import { fromCell, inCell, resolveFrom } from '../../subject.js';
import { type CodexPlugin, marketplaceFile, ownMarketplace, pluginCache } from '../config/plugins.js';
import type { CodexSurvey } from '../config/survey.js';
import { watchHooks } from './hook-statuses.js';

/** The session as a person would start it, with the folder's plugins installed. */
export function sessionRow(survey: CodexSurvey, base: Row, withPrograms: boolean): Row {
  const hasPlugins = survey.plugins.length > 0 || survey.marketplace !== undefined;
  const starts = (kind: string) => withPrograms && survey.declared.some((program) => program.kind === kind);
  const installed = hasPlugins ? installPlugins(base, survey) : base;
  const row = starts(programKinds.hook) ? watchHooks(installed) : installed;
  return {
    ...row,
    // Consent to inspect stands for the review that a user gives each hook.
    flags: { ...row.flags, 'dangerously-bypass-hook-trust': starts(programKinds.hook) },
    ...(starts(programKinds.server) && { settings: waitForServers }),
  };
}

/** Left alone, Codex sends its first request without a server that is only slow. */
export const waitForServers = { mcp_optional_startup_grace_ms: 15_000 };

/** `step` is `marketplace`, or a plugin's index in the survey. */
const reportFile = (step: string | number): string => `.probe/install-${step}.txt`;

/** Installs each plugin with Codex's own commands. A command that fails leaves its output in a file. */
function installPlugins(base: Row, survey: CodexSurvey): Row {
  const { marketplace, plugins } = survey;
  const files = { ...base.files };
  const steps: [step: string | number, words: string][] = [];
  const addMarketplace = (folder: string) => `marketplace add "$PROBE_ROOT"/${shellQuote(folder)}`;
  if (marketplace) steps.push(['marketplace', addMarketplace(inCell(survey, marketplace.root))]);
  const unlisted = plugins.find((plugin) => plugin.index === undefined && !plugin.isInstalled);
  if (unlisted) {
    const entry = { name: unlisted.name, source: `./${inCell(survey, '.')}` };
    files[marketplaceFile] = { text: JSON.stringify({ name: ownMarketplace, plugins: [entry] }) };
    steps.push([ownMarketplace, addMarketplace('.')]);
  }
  for (const [index, plugin] of plugins.entries())
    if (!plugin.isInstalled) steps.push([index, `add -- ${shellQuote(`${plugin.name}@${plugin.marketplace}`)}`]);
  return {
    ...base,
    flags: { enable: 'plugins' },
    files,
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

/** Spells a path of the cell. A file in Codex's cached copy of a plugin is spelt as its original. */
export function fromSession(survey: CodexSurvey, cellFile: string): string | undefined {
  const file = fromCell(survey, cellFile);
  const cacheOf = ({ marketplace, name }: CodexPlugin) => `${pluginCache}/${marketplace}/${name}/`;
  const plugin = survey.plugins.find((candidate) => !candidate.isInstalled && file?.startsWith(cacheOf(candidate)));
  if (!plugin || file === undefined) return file;
  return resolveFrom(survey, plugin.folder, file.slice(cacheOf(plugin).length).replace(/^[^/]+/, '.'));
}

export const sentSkills = (survey: CodexSurvey, trial: Trial): SentFile[] =>
  sentFiles(survey, trial, 'skills', (file) => fromSession(survey, file));
