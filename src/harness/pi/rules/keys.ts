import type { Finding } from '../../../core/inspection.js';
import { isMap, mapAt } from '../../../support/json.js';
import { slipOf } from '../../../support/text.js';
import { sentenceAbout } from '../../guarding.js';
import type { Rule } from '../../inspector.js';
import { type ConfigFile, jsonPlaceOf } from '../../shared/config/config-file.js';
import { isInHome } from '../../subject.js';
import type { PiSurvey } from '../config/survey.js';
import { foreignSettings } from '../read/ignored-config.js';
import { invalidJsonFinding } from './settings.js';
import { type ReleaseBehaviour, readReleaseBehaviour, standInRow } from './stand-ins.js';

const guardKey = /^(permissions?|hooks|sandbox|sandbox_mode|approval_policy|(dis)?allowedTools)$/;
const isForeign = (key: string): boolean => [...foreignSettings, 'mcpServers'].includes(key) || guardKey.test(key);
/** The survey has already followed these keys, so a file that has no others needs no stand-ins. */
const followedKey = /^(\$schema|packages|extensions|skills|prompts|themes)$/;

const needsStandIns = ({ settings, serverFiles }: PiSurvey): boolean =>
  serverFiles.length > 0 ||
  settings.some(({ value }) => Object.keys(value ?? {}).some((key) => !followedKey.test(key)));

/** A key of settings.json or mcp.json that neither pi nor an extension reads. */
export const keysRule: Rule<PiSurvey> = {
  codes: ['setting-ignored', 'settings-dropped'],
  experiments: (survey) => (needsStandIns(survey) ? [standInRow(survey)] : []),
  check(survey, trials) {
    if (!needsStandIns(survey)) return {};
    const seen = readReleaseBehaviour(trials);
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
    const usesBuiltInClient =
      seen.hasServer('plain') && !mayRead(survey, 'mcp.json') && !survey.unloaded.some((name) => /mcp/i.test(name));
    const unjudged = usesBuiltInClient ? [] : survey.serverFiles.map(({ file }) => file);
    return {
      findings: [
        ...unknown.filter(isFault).map(({ source, key, meant }) => unknownKey(source, key, meant)),
        ...survey.settings.flatMap((source) => homeOnlyKeys(source, seen)),
        ...(usesBuiltInClient ? survey.serverFiles.flatMap((source) => serverFaults(source, seen)) : []),
      ],
      notChecked: [
        ...sentenceAbout(open, (list) => `Whether an extension reads the settings ${list}: pi itself doesn't.`),
        ...sentenceAbout(unjudged, (list) => `The keys of ${list}: an extension may read them in its own way.`),
      ],
    };
  },
};

const mayRead = ({ codeTexts }: PiSurvey, name: string): boolean =>
  codeTexts.some((text) => text.includes(name) && /settings|mcp\.json/i.test(text));

const aboutKey = (source: ConfigFile, keys: string[]) =>
  ({ code: 'setting-ignored', ...jsonPlaceOf(source, keys), subject: keys.join('.') }) as const;

function adviceFor(key: string): string {
  if (guardKey.test(key))
    return 'Only an extension can stop a call in pi. Write one that handles tool_call, or remove the key.';
  if (key.startsWith('mcp')) return 'Move the servers to .pi/mcp.json, under mcpServers.';
  return key === 'model' ? 'Write defaultProvider and defaultModel.' : 'Remove it.';
}

function unknownKey(source: ConfigFile, key: string, meant: string | undefined): Finding {
  const canRename = meant && source.value?.[meant] === undefined;
  return {
    ...aboutKey(source, [key]),
    message: `pi has no setting ${key}, and ignores it.`,
    evidence: "The release doesn't declare the key, and no extension here names it.",
    fix: meant ? `Did you mean "${meant}"?` : adviceFor(key),
    ...(guardKey.test(key) && { severity: 'error' }),
    ...(canRename && { edits: [{ file: source.file, kind: 'move-key', path: [key], to: [meant] }] }),
  };
}

const homeOnlyKeys = (source: ConfigFile, { homeKeys }: ReleaseBehaviour): Finding[] =>
  homeKeys
    .filter((key) => !isInHome(source.file) && source.value?.[key] !== undefined)
    .map((key) => ({
      ...aboutKey(source, [key]),
      message: `A project may not set ${key}, so pi ignores it here.`,
      evidence: "The release's own page of settings allows it only in the agent folder.",
      fix: 'Move it to ~/.pi/agent/settings.json.',
    }));

function serverFaults(source: ConfigFile, seen: ReleaseBehaviour): Finding | Finding[] {
  const { file, text, value } = source;
  if (!value && text.trim() !== '' && !seen.hasServer('commented'))
    return {
      ...invalidJsonFinding(source),
      message: 'The whole file is ignored, with every server in it, because it is not valid JSON.',
      evidence: "The first request didn't list the server of a stand-in that is not valid JSON either.",
    };
  const elsewhere = ['servers', 'mcp_servers']
    .filter((key) => isMap(value?.[key]) && value?.mcpServers === undefined && !seen.hasServer('elsewhere'))
    .map(
      (key): Finding => ({
        ...aboutKey(source, [key]),
        message: `pi reads servers only under mcpServers, so those under ${key} are missing.`,
        evidence: "The first request didn't list a stand-in under that key.",
        fix: 'Write "mcpServers".',
        edits: [{ file, kind: 'move-key', path: [key], to: ['mcpServers'] }],
      }),
    );
  const disabled = Object.entries(mapAt(value?.mcpServers)).flatMap(([name, server]): Finding | [] => {
    const { disabled: isMeantOff, enabled } = mapAt(server);
    if (isMeantOff !== true || enabled === false || !seen.hasServer('disabled')) return [];
    const path = ['mcpServers', name, 'disabled'];
    const to = ['mcpServers', name, 'enabled'];
    return {
      ...aboutKey(source, path),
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
