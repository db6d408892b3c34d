import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import type { Warning } from '../../../core/codes.js';
import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { type JsonObject, leavesOf, unique } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import type { Rule, Trials } from '../../inspector.js';
import { type ConfigFile, encodingAdvice } from '../../shared/config/config-file.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { toRuleResult } from '../../shared/findings.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import { blankSettings, findNestedTopKeys } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { moveToTop, withoutKey } from '../config/toml-edits.js';
import { brokenCopyOf, syntaxAdvice, syntaxFault, tomlLineOf } from '../config/toml-file.js';
import { configInCell, exitMessage } from './experiments.js';

/** Codex exits on a faulty config.toml or rule file, so each is tried alone, in a session of its own. */
export const startupRule: Rule<CodexSurvey> = {
  codes: ['settings-dropped'],
  experiments: ({ configs, ruleFiles }, done) => [
    ...configs.flatMap((config) => attempts(config, done)),
    ...ruleFiles.map(rulesRow),
  ],
  check({ configs, ruleFiles }, trials) {
    const tried = [
      ...configs.map((source) => ({ source, row: decidingRow(source, trials), judge: judgeConfig })),
      ...ruleFiles.map((source) => ({ source, row: rulesRow(source), judge: judgeRules })),
    ];
    const results = tried
      .filter(({ row }) => trials.failureOf(row.id))
      .flatMap(({ source, row, judge }) => {
        const finding = judge(source, exitMessage(trials, row));
        const gap = `A session with ${source.file} as it is, since Codex doesn't start. The session shown ran without what is faulty.`;
        return finding
          ? [finding, gap]
          : `The keys of ${source.file}: Codex did not start on probe's inert copy of it.`;
      });
    return toRuleResult(results);
  },
};

const warningsOf = (trials: Trials, { id }: Row): Warning[] =>
  (trials.get(id)?.reading.warnings ?? []).filter(
    ({ file, said }) => said !== undefined && file?.endsWith('/.codex/config.toml'),
  );

/** What Codex warned of when it read a config.toml alone. */
export const keyWarnings = (config: ConfigFile, trials: Trials): Warning[] =>
  attempts(config, trials)
    .flatMap((row) => warningsOf(trials, row))
    .map((warning) => {
      const said = warning.said?.replaceAll(warning.file ?? '', config.file);
      const line = tomlLineOf(config.text, splitSettingName(config.value ?? {}, warning.subject ?? ''));
      const isHomeOnly = said?.startsWith('Ignored unsupported project-local');
      const suggestion = 'A project may not set it. Set it in your own ~/.codex, or remove it.';
      return {
        ...warning,
        ...(isHomeOnly && { suggestion }),
        file: config.file,
        line,
        message: `Codex said: ${said}`,
        said,
      };
    });

/** Splits the dotted name by which Codex reports a setting. A key may itself hold a dot. */
export function splitSettingName(settings: JsonObject, dotted: string): string[] {
  const starts = leavesOf(settings).flatMap(({ path }) => path.map((_key, index) => path.slice(0, index + 1)));
  return starts.find((keys) => keys.join('.') === dotted) ?? dotted.split('.');
}

// A rule file is Starlark without any input or output, so Codex starts nothing by reading it.
const rulesRow = ({ file, text }: ConfigFile): Row =>
  makeStandInRow(`rules of ${file}`, { 'home/.codex/rules/tried.rules': text });

const refusedKey = (stderr: string): string | undefined => /^in `(.+)`$/m.exec(stderr)?.[1];

const mostAttempts = 12;

/**
 * Codex stops at the first key that it refuses, and names only the first few unknown keys. So each further attempt goes
 * without the keys that the last one named.
 */
function attempts(config: ConfigFile, done: Trials, settings = blankSettings(config), attempt = 1): Row[] {
  const id = `keys of ${config.file}, attempt ${attempt}`;
  if (!config.value) return [makeStandInRow(id, { 'workspace/.codex/config.toml': brokenCopyOf(config) })];
  const row = makeStandInRow(id, { [configInCell(config)]: stringify(settings) });
  const stderr = exitMessage(done, row);
  const refused = refusedKey(stderr) ?? [];
  const unknown = warningsOf(done, row).flatMap(({ said = '', subject }) => {
    const count = / ignoring (\d+) unrecognized/.exec(said)?.[1];
    return count && subject ? { subject, count: Number(count) } : [];
  });
  const named = unique(unknown.map(({ subject }) => subject));
  const left = [refused, unknown.some(({ count }) => count > named.length) ? named : []].flat();
  if (left.length === 0 || attempt === mostAttempts) return [row];
  const rest = left.reduce((kept, key) => withoutKey(kept, splitSettingName(kept, key)), settings);
  return isDeepStrictEqual(rest, settings) ? [row] : [row, ...attempts(config, done, rest, attempt + 1)];
}

/** The attempt that shows a fault of the file's own, or else the last. */
function decidingRow(config: ConfigFile, done: Trials): Row {
  const rows = attempts(config, done);
  return rows.find((row) => isOwnFault(config, exitMessage(done, row))) ?? (rows.at(-1) as Row);
}

/** Whether the fault is the file's and not the blanking's: Codex refused a type, or a value that the copy kept. */
function isOwnFault(config: ConfigFile, stderr: string): boolean {
  const key = refusedKey(stderr);
  const at = (map: JsonObject = {}) =>
    JSON.stringify(leavesOf(map).filter(({ path }) => `${path.join('.')}.`.startsWith(`${key}.`)));
  return (
    key !== undefined &&
    (/: (invalid (type|transport)|missing field)/.test(stderr) || at(config.value) === at(blankSettings(config)))
  );
}

const refusal = { code: 'settings-dropped', message: 'Codex refuses to start with this file.' } as const;

function judgeConfig(config: ConfigFile, stderr: string): Finding | undefined {
  const { file, text, value } = config;
  if (!value && stderr.includes('TOML parse error')) {
    const evidence = 'It exited with a TOML parse error on a copy with the same fault.';
    return { ...refusal, file, line: syntaxFault(text).line, subject: '', evidence, fix: syntaxAdvice(config) };
  }
  const subject = refusedKey(stderr);
  if (subject === undefined || !isOwnFault(config, stderr)) return undefined;
  const said = clip(/^Error.*?: (.*)/m.exec(stderr)?.[1] ?? '', 300);
  const found = { ...refusal, file, subject, evidence: `It exited, and said: ${said}` };
  // Codex names only the table if the table takes any key.
  const nested = findNestedTopKeys(value ?? {}).find(
    (keys) =>
      [keys, keys.slice(0, -1)].some((part) => part.join('.') === subject) &&
      !(keys[0] === 'features' && typeof valueAt(value ?? {}, keys) === 'boolean'),
  );
  if (!nested)
    return { ...found, line: tomlLineOf(text, splitSettingName(value ?? {}, subject)), fix: `Correct ${subject}.` };
  const fix = `Move ${nested.at(-1)} above the first table. Here it belongs to [${nested.slice(0, -1).join('.')}].`;
  return { ...found, line: tomlLineOf(text, nested), fix, edits: moveToTop(config, nested) };
}

function judgeRules(source: ConfigFile, stderr: string): Finding | undefined {
  const [, line, said] = /^Error loading rules:\n.*?tried\.rules:?(\d*):? *(.*)/ms.exec(stderr) ?? [];
  if (said === undefined) return undefined;
  const evidence = `It exited, and said: ${clip(said.replace(/\s+/g, ' ').trim(), 300)}`;
  const fix = encodingAdvice(source) ?? 'Correct the rule.';
  return { ...refusal, file: source.file, line: Number(line) || 1, subject: '', evidence, fix };
}
