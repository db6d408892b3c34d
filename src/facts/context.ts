import type { Rewrite } from './session.js';

/** Where the pieces of a request come from. */
export const contextSources = {
  system: 'the system prompt, with what is appended to it and any output style',
  tools: "the harness's own tools",
  mcp: "MCP servers' tools and instructions",
  skills: 'the skill listing',
  agents: 'the list of subagents',
  memory: 'instruction files',
  hooks: 'what hooks added',
  prompt: 'the prompt',
  other: 'the rest, such as the date and the tags around a reminder',
} as const;

export type ContextSource = keyof typeof contextSources;

/** A stretch of a request. Every text and tool of a request is in exactly one piece. */
export interface Piece {
  source: ContextSource;
  /** The tool, skill, agent, server or hook. A heading has none. */
  name?: string;
  /** The file that the piece came from: under the root, or absolute if it lies outside. */
  file?: string;
  text: string;
}

export type ContextPart = Omit<Piece, 'text'> & { bytes: number };

/** What a harness put into one request. Each list is `null` where it was sent in a form that can't be read. */
export interface RequestContext {
  pieces: Piece[];
  /** Tools that are named for a search, and not sent in full; `undefined` if some are held back unnamed. */
  deferred: string[] | null | undefined;
  skills: string[] | null;
  /** Instruction files; `undefined` if the recording doesn't say which files existed. */
  memory: string[] | null | undefined;
  /** The sources whose pieces this harness doesn't mark. */
  unmarked: ContextSource[];
}

/** Measures each piece, once `rewrite` has taken out what varies between runs. */
export const measure = (pieces: Piece[], rewrite: Rewrite): ContextPart[] =>
  pieces.map(({ text, ...piece }) => ({ ...piece, bytes: Buffer.byteLength(rewrite(text)) }));
