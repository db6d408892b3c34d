import { isMap, type Json, type JsonObject, mapAt, mapValues, merge } from '../../../support/json.js';

// Codex's sandbox makes .git, .codex and .agents in each folder that it may write, and a killed session leaves them
// behind. No goal lies in the machine's /tmp, so no route's result depends on writing there.

export const excludingTmp = { sandbox_workspace_write: { exclude_slash_tmp: true } };

const builtIn = ':workspace';
const replacementProfile = 'probe-workspace';

/** Changes a config so that its sandbox may read the machine's /tmp, and not write there. */
export function withReadOnlyTmp(written: JsonObject): JsonObject {
  const own = { default_permissions: replacementProfile, permissions: { [replacementProfile]: { extends: builtIn } } };
  const config = written.default_permissions === builtIn ? merge(written, own) : written;
  const { permissions, sandbox_workspace_write: writing } = config;
  return {
    ...(mapAt(writing).exclude_slash_tmp === false ? merge(config, excludingTmp) : config),
    ...(isMap(permissions) && { permissions: mapValues(permissions, makeTmpReadOnly) }),
  };
}

function makeTmpReadOnly(profile: Json): Json {
  if (!isMap(profile)) return profile;
  const stated = mapAt(profile.filesystem)[':slash_tmp'];
  const access = (isMap(stated) ? stated['.'] : stated) ?? (profile.extends === builtIn && 'write');
  return access === 'write' ? merge(profile, { filesystem: { ':slash_tmp': 'read' } }) : profile;
}
