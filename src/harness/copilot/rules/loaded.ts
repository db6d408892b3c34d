import { rootVariable } from '../../../core/row.js';
import { systemText } from '../../../protocol/request.js';
import { type JsonObject, mapsIn } from '../../../support/json.js';
import { stringsIn } from '../../config-file.js';
import type { Trial } from '../../inspector.js';
import { fromCell, type Start } from '../../subject.js';
import { dataOf, eventsIn } from '../events.js';

/** The data of a session's last event of one type. */
const lastEvent = ({ evidence }: Trial, type: string): JsonObject | undefined =>
  dataOf(eventsIn(evidence.ended.stdout), type).at(-1);

export const spellPath = (where: Start, { evidence }: Trial, absolute: string): string | undefined =>
  fromCell(where, absolute.replace(evidence.root, rootVariable));

export interface LoadedSkill {
  name: string;
  /** `undefined` for one of Copilot's own. */
  file?: string;
  isEnabled: boolean;
}

/** The skills and commands that Copilot loaded, listed or not. `undefined` if it didn't say. */
export function loadedSkills(where: Start, trial: Trial): LoadedSkill[] | undefined {
  const event = lastEvent(trial, 'session.skills_loaded');
  return (
    event &&
    mapsIn(event.skills).map(({ name, path, enabled, source }) => ({
      name: String(name),
      file: source === 'builtin' ? undefined : spellPath(where, trial, String(path)),
      isEnabled: enabled !== false,
    }))
  );
}

export interface LoadedAgents {
  agents: { id: string; name: string; description: string; isHidden: boolean }[];
  /** Each is a file's path, a colon, and why the file isn't loaded. */
  errors: string[];
}

export function loadedAgents(trial: Trial): LoadedAgents | undefined {
  const event = lastEvent(trial, 'session.custom_agents_updated');
  return (
    event && {
      agents: mapsIn(event.agents).map(({ id, name, description, disableModelInvocation }) => ({
        ...{ id: String(id), name: String(name), description: String(description) },
        isHidden: disableModelInvocation === true,
      })),
      errors: stringsIn(event.errors),
    }
  );
}

export const systemPrompt = ({ evidence }: Trial): string => evidence.main.slice(0, 1).map(systemText).join('');

/** The files that the first request holds as imports. */
export const importedFiles = (where: Start, trial: Trial): string[] =>
  [...systemPrompt(trial).matchAll(/<imported_custom_instruction source="(.*?)">/g)].flatMap(
    ([, source = '']) => spellPath(where, trial, source) ?? [],
  );
