import { isMap, type Json } from '../../../support/json.js';
import { nearest } from '../../../support/text.js';
import type { Finding } from '../../inspector.js';
import { inCell, type KeyPath } from '../../subject.js';
import { disarmSettings } from './consent.js';
import { isOwn } from './declared.js';
import type { JsonFile, Survey } from './survey.js';
import { type Vocabulary, valueAt } from './vocabulary.js';

/** Only for the advice. Whether a key is known is the harness's to say. */
const commonKeys = [
  ...['permissions', 'hooks', 'env', 'model', 'statusLine', 'outputStyle', 'sandbox', 'apiKeyHelper', 'skillOverrides'],
  ...[
    'enableAllProjectMcpServers',
    'enabledMcpjsonServers',
    'disabledMcpjsonServers',
    'enabledPlugins',
    'disableAllHooks',
  ],
  ...['includeCoAuthoredBy', 'cleanupPeriodDays', 'disableBundledSkills', 'allow', 'deny', 'ask', 'defaultMode'],
  ...['additionalDirectories', 'matcher', 'command', 'timeout', 'type'],
];
const properPlaces: Record<string, string> = {
  mcpServers: 'Move the servers to .mcp.json.',
  allowedTools: 'Put these under permissions.allow.',
  disallowedTools: 'Put these under permissions.deny.',
  ignorePatterns: 'Write Read(…) rules under permissions.deny.',
  ...Object.fromEntries(['allow', 'deny', 'ask', 'defaultMode'].map((key) => [key, 'Move it under permissions.'])),
};
/** Keys that people add as remarks, JSON having none. */
const isRemark = (key: string): boolean =>
  /^[^a-z]|comment|^(description|notes?|name|id|title|version|docs?)$/i.test(key);

const sourceName = ({ file }: JsonFile): string => (file.endsWith('.local.json') ? 'localSettings' : 'projectSettings');

/** The settings files of which nothing holds. */
export const droppedFiles = ({ settings }: Survey, { answer }: Vocabulary): string[] =>
  settings
    .filter(
      (source) =>
        isOwn(source) &&
        (!source.value || (answer && !answer.sources[sourceName(source)] && errorsIn(source, answer).length > 0)),
    )
    .map(({ file }) => file);

const errorsIn = ({ file }: JsonFile, { errors }: NonNullable<Vocabulary['answer']>) =>
  errors.filter((error) => error.file.endsWith(`/${inCell(file)}`));

export function checkSettings(survey: Survey, vocabulary: Vocabulary): Finding[] {
  const dropped = droppedFiles(survey, vocabulary);
  return survey.settings
    .filter(isOwn)
    .flatMap((source) =>
      dropped.includes(source.file) ? whyDropped(source, vocabulary) : ignoredKeys(source, vocabulary),
    );
}

function whyDropped(source: JsonFile, { answer }: Vocabulary): Finding[] {
  const { file, text, value } = source;
  return (answer ? errorsIn(source, answer) : []).map(({ path, message }) => ({
    code: 'settings-dropped',
    file,
    line: value ? source.lineOf(path.split('.')) : syntaxError(text).line,
    subject: path,
    message: `The whole file is ignored, with every rule and hook in it, because ${value ? `of ${path}` : 'it is not valid JSON'}.`,
    evidence: `Claude Code left it out of its settings, and said: ${message}`,
    fix: value
      ? `Correct ${path}.`
      : `Correct the JSON, which takes no comments and no trailing commas: ${syntaxError(text).message}.`,
  }));
}

export function syntaxError(text: string): { line: number; message: string } {
  try {
    JSON.parse(text);
    return { line: 1, message: 'it must be an object' };
  } catch (error) {
    const { message } = error as Error;
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? text.search(/,\s*[\]}]|^\s*\/[/*]/m));
    return {
      line: text.slice(0, Math.max(position, 0)).split('\n').length,
      message: message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, ''),
    };
  }
}

function ignoredKeys(source: JsonFile, { answer, unknownKeys = [] }: Vocabulary): Finding[] {
  const { file, value = {} } = source;
  const kept = answer?.sources[sourceName(source)];
  const unknown = unknownKeys
    .map((key) => (key in value ? [key] : key.split('.')))
    .filter((path) => valueAt(value, path) !== undefined);
  const stripped = kept ? strippedKeys(disarmSettings(value), kept, []) : [];
  const finding = (path: KeyPath, evidence: string): Finding => {
    const key = String(path.at(-1));
    const meant = nearest(
      key,
      commonKeys.filter((known) => known !== key),
    );
    const isTop = path.length === 1;
    return {
      code: 'setting-ignored',
      file,
      line: source.lineOf(path),
      subject: path.filter((part) => typeof part === 'string').join('.'),
      message: `The key "${key}" has no effect.`,
      evidence,
      fix:
        (isTop && properPlaces[key]) ||
        (meant ? `Did you mean "${meant}"?` : 'Check its name and value against this release, or remove it.'),
    };
  };
  return [
    ...unknown.map((path) => ({
      path,
      evidence:
        'Given a value that no setting takes, Claude Code kept it unread. It rejects that for a key that it knows.',
    })),
    ...stripped.map((path) => ({ path, evidence: 'Asked for its settings, Claude Code had left this key out.' })),
  ]
    .filter(({ path }) => !isRemark(String(path.at(-1))))
    .map(({ path, evidence }) => finding(path, evidence));
}

/** The keys that were written and not kept. A hook event or list entry that went has a warning of its own. */
function strippedKeys(written: Json, kept: Json | undefined, path: KeyPath): KeyPath[] {
  if (Array.isArray(written)) {
    const isWhole = Array.isArray(kept) && kept.length === written.length;
    return isWhole ? written.flatMap((item, index) => strippedKeys(item, kept[index], [...path, index])) : [];
  }
  if (!isMap(written) || !isMap(kept) || path[0] === 'env') return [];
  return Object.entries(written).flatMap(([key, inner]) => {
    if (key in kept) return strippedKeys(inner, kept[key], [...path, key]);
    const isEvent = path.length === 1 && path[0] === 'hooks';
    // The copy's text may be probe's stand-in, and an empty value loses nothing.
    const isTelling =
      (inner !== null && (inner !== 'true' || path[0] === 'hooks') && JSON.stringify(inner).length !== 2) ||
      typeof inner === 'number';
    return isEvent || key === 'hooks' || !isTelling ? [] : [[...path, key]];
  });
}
