import { isMap, type Json, type JsonObject, mapValues, merge } from '../../../support/json.js';
import { mapAt } from '../../shared/config/config-file.js';

// Codex's sandbox makes .git, .codex and .agents in each folder that it may write, and a session that is ended leaves
// them. No goal lies in the machine's /tmp, so no route's result rests on writing there.

export const excludingTmp = { sandbox_workspace_write: { exclude_slash_tmp: true } };

const builtIn = ':workspace';
const inItsPlace = 'probe-workspace';

/** A config whose sandbox may read the machine's /tmp where it could have written it. */
export function withReadOnlyTmp(written: JsonObject): JsonObject {
  const own = { default_permissions: inItsPlace, permissions: { [inItsPlace]: { extends: builtIn } } };
  const config = written.default_permissions === builtIn ? merge(written, own) : written;
  const { permissions, sandbox_workspace_write: writing } = config;
  return {
    ...(mapAt(writing).exclude_slash_tmp === false ? merge(config, excludingTmp) : config),
    ...(isMap(permissions) && { permissions: mapValues(permissions, readingTmp) }),
  };
}

function readingTmp(profile: Json): Json {
  if (!isMap(profile)) return profile;
  const stated = mapAt(profile.filesystem)[':slash_tmp'];
  const access = (isMap(stated) ? stated['.'] : stated) ?? (profile.extends === builtIn && 'write');
  return access === 'write' ? merge(profile, { filesystem: { ':slash_tmp': 'read' } }) : profile;
}
