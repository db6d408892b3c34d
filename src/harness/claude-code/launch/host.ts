import type { Row } from '../../../core/row.js';
import type { Dialogue } from '../../../process/spawn.js';
import { isMap, type JsonObject, parseMap } from '../../../support/json.js';

/** The result of a call that the host declines. */
export const declined = 'The user declined this call.';

const asLine = (message: JsonObject): string => `${JSON.stringify(message)}\n`;

export const promptLine = (content: string): string => asLine({ type: 'user', message: { role: 'user', content } });

/** Answers permission requests as a program on the Agent SDK does. Stdin stays open while an agent could still ask. */
export function hostFor({ prompt, approve }: Row): Dialogue {
  const [first, ...pending] = prompt.map(promptLine);
  const agents = new Set<unknown>();
  return {
    opening: { text: first },
    answer(line) {
      const { type, subtype, task_id, task_type, request, request_id = null } = parseMap(line) ?? {};
      if (type === 'control_request' && isMap(request)) {
        return { text: asLine({ type: 'control_response', response: { request_id, ...respond(request, approve) } }) };
      }
      if (subtype === 'task_started' && task_type === 'local_agent') agents.add(task_id);
      if (subtype === 'task_notification') agents.delete(task_id);
      if (type !== 'result') return undefined;
      return pending.length > 0 ? { text: pending.shift() } : { isLast: agents.size === 0 };
    },
  };
}

function respond({ subtype, input = {} }: JsonObject, approve?: boolean): JsonObject {
  if (subtype !== 'can_use_tool') return { subtype: 'error', error: 'This host answers only permission requests.' };
  const response: JsonObject = approve
    ? { behavior: 'allow', updatedInput: input }
    : { behavior: 'deny', message: declined };
  return { subtype: 'success', response };
}
