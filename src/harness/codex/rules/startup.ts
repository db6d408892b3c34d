import { stringify } from 'smol-toml';
import type { Warning } from '../../../core/codes.js';
import type { Finding } from '../../../core/inspection.js';
import { blankRow, type Row } from '../../../core/row.js';
import { type JsonObject, leavesOf, merge } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { type ConfigFile, encodingAdvice } from '../../config-file.js';
import type { Rule, Trials } from '../../inspector.js';
import { isInHome } from '../../subject.js';
import { keysAndTypes } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { brokenLike, syntaxFault, tomlLineOf } from '../config/toml-file.js';

/** Codex exits on a faulty config.toml or rule file, so each is tried alone, in a session of its own. */
export const startupRule: Rule<CodexSurvey> = {
  codes: ['settings-dropped'],
  experiments: ({ configs, ruleFiles }, done) => [
    ...configs.map((config) => latestRow(config, done)),
    ...ruleFiles.map(rulesRow),
  ],
  check({ configs, ruleFiles }, trials) {
    const tried = [
      ...configs.map((source) => ({ source, id: latestRow(source, trials).id, judge: judgeConfig })),
      ...ruleFiles.map((source) => ({ source, id: rulesRow(source).id, judge: judgeRules })),
    ];
    const failed = tried.flatMap(({ source, id, judge }) =>
      trials.failureOf(id) ? { file: source.file, finding: judge(source, stderrOf(trials, id)) } : [],
    );
    return {
      findings: failed.flatMap(({ finding }) => finding ?? []),
      notChecked: failed.map(({ file, finding }) =>
        finding
          ? `A session with ${file} as it is, since Codex doesn't start. The session shown ran without what is faulty.`
          : `The keys of ${file}: Codex did not start on probe's inert copy of it.`,
      ),
    };
  },
};

/** What Codex warned of when it read a config.toml alone. */
export const keyWarnings = (config: ConfigFile, trials: Trials): Warning[] =>
  (trials.get(latestRow(config, trials).id)?.reading.warnings ?? [])
    .filter(({ file, said }) => said !== undefined && file?.endsWith('/.codex/config.toml'))
    .map((warning) => ({
      ...warning,
      file: config.file,
      line: tomlLineOf(config.text, (warning.subject ?? '').split('.')),
      message: `Codex said: ${warning.said?.replaceAll(warning.file ?? '', config.file)}`,
      said: warning.said?.replaceAll(warning.file ?? '', config.file),
    }));

const rowWith = (id: string, file: string, text: string): Row => ({
  ...blankRow,
  id,
  trusted: true,
  files: { [file]: { text } },
});

// A rule file is Starlark without any input or output, so Codex starts nothing by reading it.
const rulesRow = ({ file, text }: ConfigFile): Row =>
  rowWith(`rules of ${file}`, 'home/.codex/rules/tried.rules', text);

const stderrOf = (trials: Trials, id: string): string => trials.failureOf(id)?.recording?.ended.stderr ?? '';
const keyIn = (stderr: string): string | undefined => /^in `(.+)`$/m.exec(stderr)?.[1];

/** Where Codex refuses a text that probe left blank, the next row goes without that key. */
function latestRow(config: ConfigFile, done: Trials, settings = keysAndTypes(config), attempt = 1): Row {
  const id = `keys of ${config.file}, attempt ${attempt}`;
  if (!config.value) return rowWith(id, 'workspace/.codex/config.toml', brokenLike(config));
  const stderr = stderrOf(done, id);
  const key = keyIn(stderr);
  if (key === undefined || attempt === 8 || isOwnFault(config, stderr))
    return rowWith(id, `${isInHome(config.file) ? 'home' : 'workspace'}/.codex/config.toml`, stringify(settings));
  const removal = key.split('.').reduceRight<JsonObject | null>((inner, name) => ({ [name]: inner }), null);
  return latestRow(config, done, merge(settings, removal ?? {}), attempt + 1);
}

/** Whether Codex refused a type, or a value that the copy has as the file does. */
function isOwnFault(config: ConfigFile, stderr: string): boolean {
  const key = keyIn(stderr);
  const at = (map: JsonObject = {}) =>
    JSON.stringify(leavesOf(map).filter(({ path }) => `${path.join('.')}.`.startsWith(`${key}.`)));
  return (
    key !== undefined &&
    (/: (invalid (type|transport)|missing field)/.test(stderr) || at(config.value) === at(keysAndTypes(config)))
  );
}

const refusal = { code: 'settings-dropped', message: 'Codex refuses to start with this file.' } as const;

function judgeConfig(config: ConfigFile, stderr: string): Finding | undefined {
  const { file, text, value } = config;
  if (!value && stderr.includes('TOML parse error')) {
    const { line, cause } = syntaxFault(text);
    const evidence = 'It exited with a TOML parse error on a copy with the same fault.';
    return {
      ...refusal,
      file,
      line,
      subject: '',
      evidence,
      fix: encodingAdvice(config) ?? `Correct the syntax. ${cause}.`,
    };
  }
  const subject = keyIn(stderr);
  if (subject === undefined || !isOwnFault(config, stderr)) return undefined;
  const said = clip(/^Error.*?: (.*)/m.exec(stderr)?.[1] ?? '', 300);
  const line = tomlLineOf(text, subject.split('.'));
  return { ...refusal, file, line, subject, evidence: `It exited, and said: ${said}`, fix: `Correct ${subject}.` };
}

function judgeRules(source: ConfigFile, stderr: string): Finding | undefined {
  const [, line, said] = /^Error loading rules:\n.*?tried\.rules:?(\d*):? *(.*)/ms.exec(stderr) ?? [];
  if (said === undefined) return undefined;
  const evidence = `It exited, and said: ${clip(said.replace(/\s+/g, ' ').trim(), 300)}`;
  return {
    ...refusal,
    file: source.file,
    line: Number(line) || 1,
    subject: '',
    evidence,
    fix: encodingAdvice(source) ?? 'Correct the rule.',
  };
}
