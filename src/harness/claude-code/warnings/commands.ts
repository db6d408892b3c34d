import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { textsOf } from '../../../protocol/request.js';
import { isMap, type JsonObject } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { finding, firstLine } from './notices.js';

const refusal = /^(\/\S+ isn't available in this environment|This skill can only be invoked by Claude)/;

/** The row's `/command` prompts that did not run. */
export function findFailedCommands({ row, main }: Evidence, events: JsonObject[]): Warning[] {
  const names = row.prompt.flatMap((prompt) => /^\/([^\s/]+)(?:\s|$)/.exec(prompt)?.[1] ?? []);
  if (names.length === 0) return [];
  const results = events.flatMap(({ type, result }) => (type === 'result' ? String(result) : []));
  const sent = main.flatMap(({ messages }) => messages.flatMap(textsOf));
  const failed = (name: string | undefined, how: string) =>
    finding('command-failed', `${name ? `The command /${name}` : 'A /command'} ${how}`, undefined, name && `/${name}`);

  const unknown = names.flatMap((name) => {
    const answers = [`Unknown command: /${name}`, `Unknown skill: ${name}`];
    if (results.some((text) => answers.some((answer) => `${text}. `.startsWith(`${answer}. `)))) {
      return failed(name, 'is unknown, so it did not run');
    }
    const isPassedOn = sent.some((text) => text.includes(`slash command /${name}, but no command with that name`));
    return isPassedOn ? failed(name, 'is unknown, so it went to the model as plain text') : [];
  });

  // Each prompt ends in a result. A background agent adds results of its own, and then the count names no prompt.
  let turn = 0;
  const broken = events.flatMap((event) => {
    const prompt = results.length === row.prompt.length ? row.prompt[turn] : undefined;
    if (event.type === 'result') turn += 1;
    const why = failureIn(event);
    if (why === undefined) return [];
    const run = isMap(event.local_command_run) ? String(event.local_command_run.command) : undefined;
    const name = /^\/(\S+)/.exec(prompt ?? '')?.[1] ?? run ?? (names.length === 1 ? names[0] : undefined);
    return failed(name, `failed: ${clip(firstLine(why), 300)}`);
  });
  return [...unknown, ...broken];
}

function failureIn({ type, result, message, local_command_source }: JsonObject): string | undefined {
  if (type === 'result') return refusal.test(String(result)) ? String(result) : undefined;
  const output = local_command_source ?? (isMap(message) ? message.content : undefined);
  if (typeof output !== 'string') return undefined;
  return /^<local-command-stderr>(?:Error: )?(.*)<\/local-command-stderr>/s.exec(output)?.[1];
}
