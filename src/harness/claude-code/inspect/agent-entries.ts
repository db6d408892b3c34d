import type { Trial } from '../../inspector.js';

/** What the first request tells the model of an agent. */
export interface AgentEntry {
  description: string;
  /** As the request words it, such as `All tools`. */
  tools?: string;
}

/** All the text of the first request that the harness or the subject wrote for the model. */
export function requestText({ evidence }: Trial): string {
  const [sent] = evidence.main;
  return [
    ...(sent?.tools ?? []).flatMap((tool) => tool.texts()),
    ...(sent?.messages ?? []).flatMap(({ parts }) => parts.flatMap((part) => (part.kind === 'text' ? part.text : []))),
  ].join('\n');
}

const heading = /^Available agent types/m;

export function agentEntry(request: string, name: string): AgentEntry | undefined {
  const list = request.slice(Math.max(0, request.search(heading)));
  const start = list.indexOf(`\n- ${name}: `);
  const [, description, tools] = /^(.*?) \(Tools: ([^\n]*)\)$/ms.exec(list.slice(start + name.length + 5)) ?? [];
  return start === -1 || description === undefined ? undefined : { description, tools };
}
