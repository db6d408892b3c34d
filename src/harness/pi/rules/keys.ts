import type { Finding } from '../../../core/inspection.js';
import { isMap } from '../../../support/json.js';
import { listSome, slipOf } from '../../../support/text.js';
import type { Rule } from '../../inspector.js';
import { type ConfigFile, jsonLineOf, mapAt } from '../../shared/config/config-file.js';
import { isInHome } from '../../subject.js';
import type { PiSurvey } from '../config/survey.js';
import { type StandIns, standInRow, standInsOf } from '../inspect/stand-ins.js';
import { foreignSettings } from '../read/ignored-config.js';
import { faultyLine } from './settings.js';

const guardKey = /^(permissions?|hooks|sandbox|sandbox_mode|approval_policy|(dis)?allowedTools)$/;
const isForeign = (key: string): boolean => [...foreignSettings, 'mcpServers'].includes(key) || guardKey.test(key);
/** The survey follows these, so a file that has no other needs no session. */
const followedKey = /^(\$schema|packages|extensions|skills|prompts|themes)$/;

const hasQuestions = ({ settings, serverFiles }: PiSurvey): boolean =>
  serverFiles.length > 0 ||
  settings.some(({ value }) => Object.keys(value ?? {}).some((key) => !followedKey.test(key)));

/** A key of settings.json or mcp.json that neither pi nor an extension reads. */
export const keysRule: Rule<PiSurvey> = {
  codes: ['setting-ignored', 'settings-dropped'],
  experiments: (survey) => (hasQuestions(survey) ? [standInRow(survey)] : []),
  check(survey, trials) {
    if (!hasQuestions(survey)) return {};
    const seen = standInsOf(trials);
    if (!seen?.keys.length)
      return { notChecked: [`The keys of the settings: pi ${trials.version} doesn't say which it has.`] };
    const unknown = survey.settings.flatMap((source) =>
      Object.keys(source.value ?? {})
        .filter((key) => !seen.keys.includes(key) && !key.startsWith('$') && !mayRead(survey, key))
        .map((key) => ({ source, key, meant: slipOf(key, seen.keys) })),
    );
    // A package that probe doesn't have may read another harness's key, and hardly a misspelt one of pi's.
    const isFault = ({ key, meant }: (typeof unknown)[number]) =>
      meant !== undefined || (isForeign(key) && survey.unloaded.length === 0);
    const open = unknown.filter((one) => !isFault(one)).map(({ key }) => key);
    const isOwnClient =
      seen.hasServer('plain') && !mayRead(survey, 'mcp.json') && !survey.unloaded.some((name) => /mcp/i.test(name));
    const unjudged = isOwnClient ? [] : survey.serverFiles.map(({ file }) => file);
    return {
      findings: [
        ...unknown.filter(isFault).map(({ source, key, meant }) => unknownKey(source, key, meant)),
        ...survey.settings.flatMap((source) => homeOnlyKeys(source, seen)),
        ...(isOwnClient ? survey.serverFiles.flatMap((source) => serverFaults(source, seen)) : []),
      ],
      notChecked: [
        ...(open.length > 0 ? [`Whether an extension reads the settings ${listSome(open)}: pi itself doesn't.`] : []),
        ...(unjudged.length > 0
          ? [`The keys of ${listSome(unjudged)}: an extension may read them in its own way.`]
          : []),
      ],
    };
  },
};

const mayRead = ({ codeTexts }: PiSurvey, name: string): boolean =>
  codeTexts.some((text) => text.includes(name) && /settings|mcp\.json/i.test(text));

const onKey = (source: ConfigFile, keys: string[]) =>
  ({ code: 'setting-ignored', file: source.file, line: jsonLineOf(source, keys), subject: keys.join('.') }) as const;

function unknownKey(source: ConfigFile, key: string, meant: string | undefined): Finding {
  const advice = guardKey.test(key)
    ? 'Only an extension can stop a call in pi. Write one that handles tool_call, or remove the key.'
    : /^mcp/.test(key)
      ? 'Move the servers to .pi/mcp.json, under mcpServers.'
      : key === 'model'
        ? 'Write defaultProvider and defaultModel.'
        : 'Remove it.';
  return {
    ...onKey(source, [key]),
    message: `pi has no setting ${key}, and ignores it.`,
    evidence: "The release doesn't declare the key, and no extension here names it.",
    fix: meant ? `Did you mean "${meant}"?` : advice,
    ...(guardKey.test(key) && { severity: 'error' }),
    ...(meant &&
      source.value?.[meant] === undefined && {
        edits: [{ file: source.file, kind: 'move-key', path: [key], to: [meant] }],
      }),
  };
}

const homeOnlyKeys = (source: ConfigFile, { homeKeys }: StandIns): Finding[] =>
  homeKeys
    .filter((key) => !isInHome(source.file) && source.value?.[key] !== undefined)
    .map((key) => ({
      ...onKey(source, [key]),
      message: `A project may not set ${key}, so pi ignores it here.`,
      evidence: "The release's own page of settings allows it only in the agent folder.",
      fix: 'Move it to ~/.pi/agent/settings.json.',
    }));

function serverFaults(source: ConfigFile, seen: StandIns): Finding[] {
  const { file, text, value } = source;
  if (!value && text.trim() !== '' && !seen.hasServer('commented'))
    return [
      {
        code: 'settings-dropped',
        file,
        line: faultyLine(text),
        subject: '',
        message: 'The whole file is ignored, with every server in it, because it is not valid JSON.',
        evidence: "The first request didn't list the server of a stand-in that is not valid JSON either.",
        fix: 'Correct the JSON, which takes no comments and no trailing commas.',
      },
    ];
  const elsewhere = ['servers', 'mcp_servers']
    .filter((key) => isMap(value?.[key]) && value?.mcpServers === undefined && !seen.hasServer('elsewhere'))
    .map(
      (key): Finding => ({
        ...onKey(source, [key]),
        message: `pi reads servers only under mcpServers, so those under ${key} are missing.`,
        evidence: "The first request didn't list a stand-in under that key.",
        fix: 'Write "mcpServers".',
        edits: [{ file, kind: 'move-key', path: [key], to: ['mcpServers'] }],
      }),
    );
  const disabled = Object.entries(mapAt(value?.mcpServers)).flatMap(([name, server]): Finding | [] => {
    const { disabled: isMeantOff, enabled } = mapAt(server);
    if (isMeantOff !== true || enabled === false || !seen.hasServer('disabled')) return [];
    const [path, to] = [
      ['mcpServers', name, 'disabled'],
      ['mcpServers', name, 'enabled'],
    ];
    return {
      ...onKey(source, path),
      message: `pi has no key disabled, and starts the server ${name} all the same.`,
      evidence: 'The first request listed a stand-in that has "disabled": true.',
      fix: 'Write "enabled": false.',
      cause: 'disabled',
      ...(enabled === undefined && {
        edits: [
          { file, kind: 'move-key', path, to },
          { file, kind: 'set', path: to, value: false },
        ],
      }),
    };
  });
  return [...elsewhere, ...disabled];
}
