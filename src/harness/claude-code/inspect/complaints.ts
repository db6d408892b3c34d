import type { Warning } from '../../../core/codes.js';
import { mapsIn, unique } from '../../../support/json.js';
import { slipOf } from '../../../support/text.js';
import type { Finding, Trial } from '../../inspector.js';
import { fromCell, lineWith, readFrontMatter, readText } from '../../subject.js';
import { isOwn } from './declared.js';
import { syntaxError } from './settings.js';
import { type JsonFile, localSource, manifestFile, type Plugin, readJson, type Survey } from './survey.js';
import { valueAt } from './vocabulary.js';

/** For each warning that is a finding: what happened, and the likely fix. The warning itself is the evidence. */
const readings: Partial<Record<Warning['code'], (subject: string) => [message: string, fix: string]>> = {
  'settings-dropped': () => ['The whole file is ignored, with every rule and hook in it.', 'Correct that value.'],
  'setting-skipped': (subject) => [
    `${subject} is skipped. The rest of the file holds.`,
    suggestEvent(subject) ?? 'Correct that entry, or remove it.',
  ],
  'rule-ineffective': (subject) => [`The rule ${subject} never matches.`, 'Correct the rule, or remove it.'],
  'front-matter-invalid': () => [
    "The front matter doesn't parse, so its description and every other key are lost.",
    'Correct the YAML. A value with brackets or a colon needs quotes.',
  ],
  'plugin-failed': () => ["The plugin, or a part of it, doesn't load.", 'Correct what the message names.'],
  'mcp-failed': (subject) => [
    `${subject ? `The MCP server ${subject}` : 'An MCP server'} doesn't start, so its tools are missing.`,
    'Correct its entry.',
  ],
};

/** Only for the advice. */
const commonEvents = [
  'PreToolUse',
  'PostToolUse',
  'UserPromptSubmit',
  'SessionStart',
  'SessionEnd',
  'Stop',
  'SubagentStop',
  'PreCompact',
  'Notification',
  'PermissionRequest',
];

function suggestEvent(subject: string): string | undefined {
  const meant = slipOf(subject, commonEvents);
  return meant && `Did you mean "${meant}"?`;
}

/** The session's own warnings, as findings on the files that they are about. */
export function findingsOfWarnings(warnings: Warning[], survey: Survey, plugin?: Plugin): Finding[] {
  return warnings.flatMap((warning) => {
    const { code, subject = '' } = warning;
    const evidence = warning.message.replaceAll('$PROBE_ROOT/workspace/', '').replaceAll('$PROBE_ROOT/home/', '~/');
    const [message, fix] = code === 'harness-warning' ? inOwnWords(evidence) : (readings[code]?.(subject) ?? []);
    const file = fileOf(warning, evidence, survey, plugin);
    if (!message || !fix || file === undefined || !isOwn({ file })) return [];
    const text = readText(survey.subject, file);
    const quoted = quotedIn(evidence);
    if (code === 'harness-warning' && isAboutRemarks(quoted, text)) return [];
    const source = readJson(survey.subject, file);
    // Without consent the harness read a stand-in, so its words don't say what is wrong with the real file.
    const ofSyntax = file.endsWith('.json') && !source.value && `Correct the JSON: ${syntaxError(text).message}.`;
    return {
      code,
      file,
      line: lineIn(source, subject, quoted),
      subject: subject || unique(quoted).join(),
      message,
      evidence: code === 'harness-warning' ? 'Claude Code said so as it started.' : evidence,
      fix: ofSyntax || fix,
    };
  });
}

/** The names in quotes. Where a whole message is quoted, they are the ones in escaped quotes inside it. */
function quotedIn(said: string): string[] {
  const pattern = said.includes('\\"') ? /\\"([^"]+)\\"/g : /"([^"]+)"/g;
  return [...said.matchAll(pattern)].map(([, name = '']) => name);
}

/** The line of a JSON file's syntax error, of the key that `subject` names, or else of the first name that is mentioned. */
function lineIn({ file, text, value, lineOf }: JsonFile, subject: string, quoted: string[]): number {
  if (file.endsWith('.json') && !value) return syntaxError(text).line;
  const keys = subject.split('.');
  if (valueAt(value, keys) !== undefined) return lineOf(keys);
  const marks = [JSON.stringify(subject), `"${keys.at(-1)}"`, ...quoted.flatMap((name) => [`"${name}"`, `\n${name}:`])];
  const mark = marks.find((candidate) => candidate !== '""' && text.includes(candidate)) ?? '';
  return lineWith(text, mark) + Number(mark.startsWith('\n'));
}

/** For a warning with no code of its own, what Claude Code said is the finding. */
function inOwnWords(said: string): [message: string, fix: string] {
  const meant = [...said.matchAll(/did you mean ("[^"]+")/g)].map(([, name]) => name);
  const message = said.replace(/^Claude Code said: (\[\w+\] )?/, '').replace(/ \(did you mean "[^"]+"\?\)/g, '');
  return [message, meant.length > 0 ? `Did you mean ${meant.join(' and ')}?` : 'Change what it names, or remove it.'];
}

/** Front matter keys that are ignored are no finding if they are only notes for people or for other tools. */
function isAboutRemarks(quoted: string[], text: string): boolean {
  const { values } = readFrontMatter(text);
  const remark =
    /^(version|author|tags|category|license|metadata|title|created|updated|examples?|emoji|icon|type|keywords|x-.*)$/;
  return quoted.length > 0 && quoted.every((key) => key in values && remark.test(key));
}

function fileOf(
  { code, file }: Warning,
  message: string,
  { files, settings, hookFiles }: Survey,
  plugin?: Plugin,
): string | undefined {
  const given = file === undefined ? undefined : (fromCell(file) ?? file);
  if (given !== undefined && files.includes(given)) return given;
  const ownHooks = hookFiles.filter((source) => source.plugin === plugin);
  const placesOf = (name: string) => [
    ...ownHooks.map((source) => source.file).filter((other) => other.endsWith(`/${name}`)),
    name,
    `${plugin?.prefix}${name.replace(/^\.\//, '')}`,
  ];
  const named = (message.match(/[\w~./-]+\.(?:json|md)\b/g) ?? [])
    .flatMap(placesOf)
    .find((name) => files.includes(name));
  if (named) return named;
  if (code === 'plugin-failed' && plugin) {
    const unparsed = ownHooks.filter(({ value }) => !value).map((source) => source.file);
    return [...unparsed, plugin.prefix + manifestFile, '.claude-plugin/marketplace.json'].find((name) =>
      files.includes(name),
    );
  }
  const quoted = /"[^"]+"/.exec(message)?.[0];
  return code === 'harness-warning' && quoted ? settings.find(({ text }) => text.includes(quoted))?.file : undefined;
}

/** A marketplace's own file, and the entries that lead nowhere. */
export function checkMarketplace({ marketplace, plugins }: Survey): { findings: Finding[]; notChecked: string[] } {
  if (!marketplace) return { findings: [], notChecked: [] };
  const { file, text, value } = marketplace;
  if (!value) {
    const { line, message } = syntaxError(text);
    const finding = {
      code: 'plugin-failed',
      file,
      line,
      subject: '',
      message: 'No plugin can be installed from this marketplace.',
      evidence: `It is not valid JSON: ${message}.`,
      fix: 'Correct the JSON.',
    };
    return { findings: [finding], notChecked: [] };
  }
  const entries = mapsIn(value.plugins).map((entry, index) => ({
    name: String(entry.name),
    index,
    prefix: localSource(entry, marketplace),
  }));
  const remote = entries.filter(({ prefix }) => prefix === undefined).map(({ name }) => name);
  return {
    findings: entries
      .filter(({ prefix }) => prefix !== undefined && plugins.every((plugin) => plugin.prefix !== prefix))
      .map(({ name, index, prefix }) => ({
        code: 'plugin-failed',
        file,
        line: marketplace.lineOf(['plugins', index, 'source']),
        subject: name,
        message: `The plugin ${name} can't be installed.`,
        evidence: `There are no files under ${prefix}.`,
        fix: 'Correct its source.',
      })),
    notChecked: remote.length > 0 ? [`Plugins that lie elsewhere: ${remote.join(', ')}.`] : [],
  };
}

export const warningsIn = (trial: Trial | undefined, codes?: Warning['code'][]): Warning[] =>
  (trial?.observation.warnings ?? []).filter(({ code }) => !codes || codes.includes(code));
