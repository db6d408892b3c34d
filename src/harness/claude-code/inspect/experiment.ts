import { blankRow, type Row } from '../../../core/row.js';
import { isMap, type JsonObject, mapAt, mapsIn } from '../../../support/json.js';
import type { Trial, Trials } from '../../inspector.js';
import type { Start } from '../../subject.js';
import { controlAnswerIn } from './observed.js';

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

export const commandHook = (command: string, more?: JsonObject): JsonObject => ({ type: 'command', command, ...more });

/** The file of a skill or an agent that does nothing. */
export const standInMarkdown = (name: string, hooks?: JsonObject) => ({
  text: `---\nname: ${name}\ndescription: A stand-in.\n${hooks ? `hooks: ${JSON.stringify(hooks)}\n` : ''}---\nAnswer.\n`,
});

export const userMessage = { type: 'user', message: { role: 'user', content: blankRow.prompt.join() } };

export const controlRequest = (id: string, subtype: string) => ({
  type: 'control_request',
  request_id: id,
  request: { subtype },
});

/** Row keys that send these lines as stream-json input. */
export const streamInput = (...lines: JsonObject[]): Pick<Row, 'prompt' | 'args'> => ({
  args: ['--input-format', 'stream-json'],
  prompt: [lines.map((line) => `${JSON.stringify(line)}\n`).join('')],
});

/** Row keys that also ask Claude Code what it made of its settings files. */
export const asksForSettings = streamInput(userMessage, controlRequest('settings', 'get_settings'));

export interface SettingsAnswer {
  /** A scope, such as `userSettings` -> what was kept. A file that was dropped has no entry. */
  sources: Record<string, JsonObject>;
  /** What is in effect, from all sources. */
  effective?: JsonObject;
  errors: { file: string; path: string; message: string }[];
}

/** Reads the answer to `asksForSettings`. `undefined` on a release that can't be asked. */
export function settingsAnswer(trial: Trial | undefined): SettingsAnswer | undefined {
  const { sources, effective, errors } = controlAnswerIn(trial);
  if (!Array.isArray(sources)) return undefined;
  return {
    sources: Object.fromEntries(mapsIn(sources).map(({ source, settings }) => [source, mapAt(settings)])),
    effective: isMap(effective) ? effective : undefined,
    errors: mapsIn(errors).map(({ file, path, message }) => ({
      file: String(file),
      path: String(path),
      message: String(message),
    })),
  };
}
