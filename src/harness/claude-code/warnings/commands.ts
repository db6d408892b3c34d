import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { textsOf } from '../../../protocol/request.js';
import { isMap, type JsonObject } from '../../../support/json.js';
import { clip, escapeRegex } from '../../../support/text.js';
import { makeWarning } from './make-warning.js';
import { firstLine } from './notices.js';

const refusal = /^(\/\S+ isn't available in this environment|This skill can only be invoked by Claude)/;

/** The row's `/command` prompts that did not run. */
export function findFailedCommands({ row, main }: Evidence, events: JsonObject[]): Warning[] {
  const names = row.prompt.flatMap((prompt) => /^\/([^\s/]+)(?:\s|$)/.exec(prompt)?.[1] ?? []);
  if (names.length === 0) return [];
  const results = events.flatMap(({ type, result }) => (type === 'result' ? String(result) : []));
  const sent = main.flatMap(({ messages }) => messages.flatMap(textsOf));
  const failed = (name: string | undefined, how: string, said: string) =>
    makeWarning('command-failed', `${name ? `The command /${name}` : 'A /command'} ${how}`, {
      subject: name && `/${name}`,
      said,
    });

  const unknown = names.flatMap((name) => {
    const answers = [`Unknown command: /${name}`, `Unknown skill: ${name}`];
    const answer = results.find((text) => answers.some((start) => `${text}. `.startsWith(`${start}. `)));
    if (answer) return failed(name, 'is unknown, so it did not run', answer);
    const note = sent.map((text) => noteToModel(name).exec(text)?.[0]).find(Boolean);
    return note ? failed(name, 'is unknown, so it went to the model as plain text', note) : [];
  });

  // Each prompt ends in a result. A background agent adds results, and then they can't be paired with the prompts.
  let turn = 0;
  const broken = events.flatMap((event) => {
    const prompt = results.length === row.prompt.length ? row.prompt[turn] : undefined;
    if (event.type === 'result') turn += 1;
    const why = failureIn(event);
    if (why === undefined) return [];
    const run = isMap(event.local_command_run) ? String(event.local_command_run.command) : undefined;
    const name = /^\/(\S+)/.exec(prompt ?? '')?.[1] ?? run ?? (names.length === 1 ? names[0] : undefined);
    const said = clip(firstLine(why), 300);
    return failed(name, `failed: ${said}`, said);
  });
  return [...unknown, ...broken];
}

/** What the model is told of an unknown command, up to the list of the commands that exist. */
const noteToModel = (name: string): RegExp =>
  new RegExp(
    `[^.\\n]*slash command /${escapeRegex(name)}, but no command with that name[^.\\n]*\\.?(?: The closest available command is \\S+)?`,
  );

function failureIn({ type, result, message, local_command_source }: JsonObject): string | undefined {
  if (type === 'result') return refusal.test(String(result)) ? String(result) : undefined;
  const output = local_command_source ?? (isMap(message) ? message.content : undefined);
  if (typeof output !== 'string') return undefined;
  return /^<local-command-stderr>(?:Error: )?(.*)<\/local-command-stderr>/s.exec(output)?.[1];
}
