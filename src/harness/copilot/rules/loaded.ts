import { rootVariable } from '../../../core/row.js';
import { systemText } from '../../../protocol/request.js';
import { mapsIn } from '../../../support/json.js';
import type { Trial } from '../../inspector.js';
import { fromCell, type Start } from '../../subject.js';
import { dataOf, eventsIn } from '../read/events.js';
import { readLog } from '../read/recorded-config.js';

// Reads what a session of `inspect` loaded, with paths spelt as the survey spells them.

const spellPath = (where: Start, { evidence }: Trial, absolute: string): string | undefined =>
  fromCell(where, absolute.replace(evidence.root, rootVariable));

interface LoadedSkill {
  name: string;
  /** `undefined` for a built-in skill. */
  file?: string;
  isEnabled: boolean;
}

/** The skills and commands that Copilot loaded, listed or not. `undefined` if it didn't say. */
export function loadedSkills(where: Start, trial: Trial): LoadedSkill[] | undefined {
  const event = dataOf(eventsIn(trial.evidence.ended.stdout), 'session.skills_loaded').at(-1);
  return (
    event &&
    mapsIn(event.skills).map(({ name, path, enabled, source }) => ({
      name: String(name),
      file: source === 'builtin' ? undefined : spellPath(where, trial, String(path)),
      isEnabled: enabled !== false,
    }))
  );
}

/** The user's agents that the first request offers. Each `entry` has the agent's name and description. */
export function offeredAgents({ evidence }: Trial): { name: string; entry: string }[] {
  const texts = evidence.main[0]?.tools.find(({ name }) => name === 'task')?.texts() ?? [];
  const listing = texts.flatMap((text) => /^User-provided custom agents:.*/ms.exec(text) ?? []).join('');
  return listing.split(/^(?=- \*\*)/m).flatMap((entry) => {
    const name = /^- \*\*(.+?)\*\*: /.exec(entry)?.[1];
    return name ? { name, entry } : [];
  });
}

/** File -> the reason that Copilot's log gives for not loading it as an agent. */
export function refusedAgents(where: Start, trial: Trial): Map<string, string> {
  const lines = readLog(trial.evidence).matchAll(
    /\[ERROR\] (.+?\.md): custom agent (?:markdown frontmatter is malformed: )?(.+)/gi,
  );
  return new Map([...lines].map(([, file = '', said = '']) => [spellPath(where, trial, file) ?? file, said]));
}

export const systemPrompt = ({ evidence }: Trial): string => evidence.main.slice(0, 1).map(systemText).join('');

/** The files that the first request holds as imports. */
export const importedFiles = (where: Start, trial: Trial): string[] =>
  [...systemPrompt(trial).matchAll(/<imported_custom_instruction source="(.*?)">/g)].flatMap(
    ([, source = '']) => spellPath(where, trial, source) ?? [],
  );
