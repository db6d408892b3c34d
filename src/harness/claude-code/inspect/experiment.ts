import { blankRow, type Row } from '../../../core/row.js';
import { isMap, type JsonObject, mapsIn } from '../../../support/json.js';
import type { Trial, Trials } from '../../inspector.js';
import type { Start } from '../../subject.js';
import { sourcesOf } from '../read/sources.js';

/** A row in an empty workspace, for an experiment that needs none of the subject's files. */
export const experiment = (id: string, keys: Partial<Row>): Row => ({
  ...blankRow,
  id,
  model: false,
  ...keys,
  flags: { 'permission-mode': 'default', ...keys.flags },
});

/** The sentence for a check whose experiment gave no answer. */
export const couldNotAsk = (what: string, { version }: Trials): string =>
  `${what}: Claude Code ${version} could not be asked.`;

/** Row keys that start in the inspected folder's place, in a repository, with none of the subject's files. */
export const atStart = ({ start }: Start): Partial<Row> =>
  start === '' ? {} : { cwd: `workspace/${start}`, setup: ['git init --quiet --template= .'] };

const lines = [
  { type: 'user', message: { role: 'user', content: blankRow.prompt.join() } },
  { type: 'control_request', request_id: 'settings', request: { subtype: 'get_settings' } },
];

/** Row keys that also ask Claude Code what it made of its settings files. */
export const asksForSettings: Pick<Row, 'prompt' | 'args'> = {
  args: ['--input-format', 'stream-json'],
  prompt: [lines.map((line) => `${JSON.stringify(line)}\n`).join('')],
};

export interface SettingsAnswer {
  /** A scope, such as `userSettings` -> what was kept. A file that was dropped has no entry. */
  sources: Record<string, JsonObject>;
  /** What is in effect, from all sources. */
  effective?: JsonObject;
  errors: { file: string; path: string; message: string }[];
}

/** `undefined` on a release that can't be asked. */
export function settingsAnswer(trial: Trial | undefined): SettingsAnswer | undefined {
  const outer = trial && sourcesOf(trial.evidence).events.all.find(({ type }) => type === 'control_response')?.response;
  const answer = isMap(outer) && isMap(outer.response) ? outer.response : undefined;
  if (!Array.isArray(answer?.sources)) return undefined;
  return {
    sources: Object.fromEntries(
      mapsIn(answer.sources).map(({ source, settings }) => [source, isMap(settings) ? settings : {}]),
    ),
    ...(isMap(answer.effective) && { effective: answer.effective }),
    errors: mapsIn(answer.errors).map(({ file, path, message }) => ({
      file: String(file),
      path: String(path),
      message: String(message),
    })),
  };
}
