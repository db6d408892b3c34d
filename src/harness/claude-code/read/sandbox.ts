import { type ModelRequest, systemText, textsIn } from '../../../protocol/request.js';

/** The folders that the model is told sandboxed commands may write. `undefined` if no sandbox is described. */
export function writableFoldersIn(request: ModelRequest): string[] | undefined {
  const texts = [systemText(request), ...request.tools.flatMap((tool) => tool.texts()), ...textsIn(request.messages)];
  const [list] = texts.flatMap((text) => /Filesystem: \{.*"write":\{"allowOnly":\[(.*?)\]/.exec(text)?.[1] ?? []);
  return list?.split(',').map((folder) => folder.replace(/^"|"$/g, ''));
}
