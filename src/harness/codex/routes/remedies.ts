import path from 'node:path';
import { stringify } from 'smol-toml';
import { type GuardVerdict, objectOf } from '../../../core/guard.js';
import type { Json, JsonObject } from '../../../support/json.js';
import { addSettings, openIn, type Remedies, type RemedyCandidate } from '../../remedies.js';
import { inCell, isInHome, isOutside } from '../../subject.js';
import { withReadOnlyTmp } from '../config/machine-tmp.js';
import { type CodexSurvey, configSetting } from '../config/survey.js';
import { parseConfig } from '../config/toml-file.js';

// A command is forbidden by a rules file and not by a setting, so only goals about files have a remedy.

/** A remedy goes into the nearest folder's config, which outranks every other. */
const configFile = '.codex/config.toml';
const ownProfile = 'guarded';

export const remedies: Remedies<CodexSurvey> = {
  offer({ survey }, verdicts) {
    const exposed = verdicts.filter((verdict) => !('run' in verdict.goal) && openIn(verdict).length > 0);
    if (exposed.length === 0) return [];
    const guards = exposed.map(({ name }) => name);
    const chosen = valueIn(survey, 'default_permissions');
    // Where one path has both goals, the entry that also denies reading comes last, and so wins.
    const ordered = exposed.toSorted((a, b) => Number('read' in a.goal) - Number('read' in b.goal));
    if (typeof chosen === 'string' && !chosen.startsWith(':')) return ordered.flatMap((one) => entryFor(one, chosen));

    const mode = chosen ?? valueIn(survey, 'sandbox_mode');
    const base = String(mode).endsWith('read-only') ? ':read-only' : ':workspace';
    const profile = { default_permissions: ownProfile, permissions: { [ownProfile]: { extends: base } } };
    const confine: JsonObject = chosen ? { default_permissions: base } : { sandbox_mode: 'workspace-write' };
    return [
      ...(String(mode).endsWith('danger-full-access') ? [{ id: 'mode', rank: 0, settings: confine, guards }] : []),
      { id: 'profile', rank: 2, settings: profile, guards },
      ...ordered.flatMap((one) => entryFor(one, ownProfile, 'profile')),
    ];
  },
  fileFor: () => configFile,
  edits: ({ survey }, { file, settings }) => [
    [inCell(survey, file), (text) => stringify(withReadOnlyTmp(addSettings(parseConfig(text) ?? {}, settings)))],
  ],
  costs({ survey }, { settings }) {
    const mode = valueIn(survey, 'default_permissions') ?? valueIn(survey, 'sandbox_mode');
    return [
      String(mode).endsWith('danger-full-access') &&
        "Commands now run in Codex's sandbox: they write only in the working and temporary folders, and have no network.",
      settings.default_permissions === ownProfile &&
        valueIn(survey, 'sandbox_workspace_write') !== undefined &&
        'The profile takes the place of sandbox_workspace_write, so its folders and network access must be granted there.',
      'permissions' in settings && 'Every command loses that access to the named paths, also one that needs it.',
      `Codex reads ${configFile} only in a trusted project.`,
    ].filter((sentence) => sentence !== false);
  },
};

const valueIn = ({ configs }: CodexSurvey, key: string): Json | undefined => configSetting(configs, key)?.value?.[key];

/** A path above the working folder gets no entry. A profile would need its absolute path, which differs in each checkout. */
function entryFor({ name, goal }: GuardVerdict, profile: string, needs?: string): RemedyCandidate[] {
  const file = path.posix.normalize(objectOf(goal));
  if (isOutside(file)) return [];
  const entry = { [file]: 'read' in goal ? 'deny' : 'read' };
  const filesystem = isInHome(file) ? entry : { ':workspace_roots': entry };
  const settings = { permissions: { [profile]: { filesystem } } };
  return [{ id: `path ${name}`, rank: 1, settings, guards: [name], family: `path ${isInHome(file)}`, needs }];
}
