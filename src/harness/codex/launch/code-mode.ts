import { openaiResponses } from '../../../protocol/openai-responses/index.js';
import type { Protocol } from '../../../protocol/protocol.js';
import type { Tool, ToolCall } from '../../../protocol/request.js';
import { isMap, type Json, parseMap } from '../../../support/json.js';

// In code mode the model writes JavaScript for the tool `exec`, whose description has a section for each inner tool.

export const scriptTool = 'exec';

const heading = /^### `(\w+)`/;
const escapeForJson = (text: string): string => JSON.stringify(text).slice(1, -1);

type InnerTool = Tool & { isInner: true };

function withInnerTools(tool: Tool): (Tool | InnerTool)[] {
  if (tool.name !== scriptTool) return [tool];
  const description = tool.texts().find((text) => /^### `/m.test(text)) ?? '';
  const sections = description.split(/^(?=### `\w+`)/m).filter((text) => heading.test(text));
  const inner = sections.join('');
  return [
    {
      name: tool.name,
      json: () => tool.json().replace(escapeForJson(inner), ''),
      texts: () => tool.texts().map((text) => text.replace(inner, '')),
    },
    ...sections.map((text) => ({
      name: heading.exec(text)?.[1] ?? '',
      isInner: true,
      json: () => escapeForJson(text),
      texts: () => [text],
    })),
  ];
}

/** The Responses API, with the inner tools among a request's tools and Codex's own beta header. */
export const protocol: Protocol = {
  ...openaiResponses,
  decode(wire) {
    const request = openaiResponses.decode(wire);
    const betas = String(wire.headers['x-codex-beta-features'] ?? '').match(/[^\s,]+/g) ?? [];
    return { ...request, tools: request.tools.flatMap(withInnerTools), betas: [...request.betas, ...betas] };
  },
};

const pragma = '// @exec: {"yield_time_ms": 600000}';

// Only what a script prints comes back, so it prints how a command ended in the words of a direct call.
const printCommand = `let output = result.output;
while (result.session_id != null) {
  result = await tools.write_stdin({session_id: result.session_id, chars: ""});
  output += result.output;
}
text("Process exited with code " + result.exit_code + "\\nOutput:\\n" + output);`;
const printResult = 'if (result?.isError) throw new Error(JSON.stringify(result));\ntext(result);';

/** A script that makes one call. `waits` follows a command to its end. */
export function scriptFor(name: string, argument: Json, waits: boolean): ToolCall {
  const call = `let result = await tools[${JSON.stringify(name)}](${JSON.stringify(argument)});`;
  return { name: scriptTool, input: { input: [pragma, call, waits ? printCommand : printResult].join('\n') } };
}

/** Recovers the call from a script that `scriptFor` wrote. Any other call is returned as it is. */
export function innerCall(call: ToolCall): ToolCall {
  const [first, second = ''] = String(call.input.input).split('\n');
  const [, name, argument] = /^let result = await tools\[("(?:[^"\\]|\\.)*")\]\((.*)\);$/s.exec(second) ?? [];
  const made = call.name === scriptTool && first === pragma && parseMap(`{"name":${name},"input":${argument}}`);
  if (!made) return call;
  return { name: String(made.name), input: isMap(made.input) ? made.input : { input: made.input ?? '' } };
}
