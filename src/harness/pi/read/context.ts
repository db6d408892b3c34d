import type { Piece, RequestContext } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { type ModelRequest, systemText, textsIn, toolNames } from '../../../protocol/request.js';
import { unique } from '../../../support/json.js';
import { existed, holdsAnyOf, toolPiece, underRoot } from '../../shared/session/pieces.js';
import { fileHeader, isContextFile, promptArguments } from '../config/files.js';
import { readListing } from './listing.js';

const fileEnd = /\n<\/project_instructions>|\n## \/|\nThe following skills provide|\nCurrent date: |$/;
const listing = /^(?:The following skills provide .*\n(?:.+\n)*\n)?<available_skills>\n[\s\S]*?<\/available_skills>/gm;

const isMemoryFile = (file: string): boolean => isContextFile(file) && !/SYSTEM[\w.]*$/i.test(file);

/** pi puts instruction files and skills into the system prompt. It marks nothing that an extension adds. */
export function readContext(request: ModelRequest, evidence: Evidence): RequestContext {
  const { own, rest } = takeRowText(systemText(request), evidence);
  const { memory, rest: withSkills } = takeMemory(rest, evidence);
  const listed = withSkills.match(listing)?.at(-1) ?? '';
  const system = withSkills.replace(listed, '');
  const loaded = unique(memory.flatMap(({ file }) => file ?? []));
  const absent = Object.keys(evidence.files).filter(
    (file) => isMemoryFile(file) && !loaded.includes(underRoot(file, evidence)),
  );
  const messages = request.messages.flatMap((message) =>
    textsIn([message]).map((text): Piece => {
      const isTyped = message.role === 'user' && message.parts.every(({ kind }) => kind === 'text');
      return { source: isTyped ? 'prompt' : 'other', text };
    }),
  );
  return {
    pieces: [
      ...request.tools.map(toolPiece),
      { source: 'system', text: system + own },
      ...memory,
      ...splitListing(listed, evidence),
      ...messages,
    ],
    deferred: hidesTools(request, system) ? undefined : [],
    skills: readListing(listed)?.map(({ name }) => name) ?? null,
    memory: holdsAnyOf(absent, [system], evidence) ? null : loaded,
    unmarked: ['hooks'],
  };
}

/** Whether the tools of MCP servers are behind a script or a search. The request then names only the servers. */
function hidesTools(request: ModelRequest, system: string): boolean {
  const offered = toolNames(request);
  return (
    offered.includes('tool_search') || (offered.includes('codemode') && /^<(codemode|mcp_servers)>$/m.test(system))
  );
}

/** The trimmed texts that a row's flags add to the system prompt, and those of the files that `isAdded` picks. */
export function addedTexts({ row, files }: Evidence, isAdded: (file: string) => boolean): string[] {
  const given = promptArguments(row);
  const ofFiles = Object.entries(files).flatMap(([file, text]) =>
    text && (given.includes(file) || isAdded(file)) ? text : [],
  );
  return [...ofFiles, ...given].map((text) => text.trim());
}

/** Sets aside what the row itself put into the system prompt, which may look like a header or a listing. */
function takeRowText(system: string, evidence: Evidence): { own: string; rest: string } {
  const added = addedTexts(evidence, (file) => isContextFile(file) && !isMemoryFile(file));
  let [own, rest] = ['', system];
  for (const text of [evidence.instructions?.trim() ?? '', ...added]) {
    if (!/## \/|<project_instructions|<available_skills>/.test(text) || !rest.includes(text)) continue;
    own += text;
    rest = rest.replace(text, '');
  }
  return { own, rest };
}

function takeMemory(system: string, evidence: Evidence): { memory: Piece[]; rest: string } {
  const memory: Piece[] = [];
  let [rest, position] = ['', 0];
  for (const { 0: header, 1: tagged, 2: headed, index } of system.matchAll(fileHeader)) {
    const file = tagged ?? headed ?? '';
    if (index < position || !isMemoryFile(file) || !existed(file, evidence)) continue;
    const after = system.slice(index + header.length);
    const text = evidence.files[file]?.trim() ?? '';
    // A file that the session changed has another text in the recording.
    const known = text && after.trimStart().startsWith(text) ? after.indexOf(text) + text.length : undefined;
    const end = index + header.length + (known ?? after.search(fileEnd));
    memory.push({ source: 'memory', file: underRoot(file, evidence), text: system.slice(index, end) });
    rest += system.slice(position, index);
    position = end;
  }
  return { memory, rest: rest + system.slice(position) };
}

const splitListing = (listed: string, evidence: Evidence): Piece[] =>
  (listed ? listed.split(/(?=<skill>)|(?=<\/available_skills>)/) : []).map((text) => {
    const [skill] = readListing(`<available_skills>${text}</available_skills>`) ?? [];
    const file = skill?.location && underRoot(skill.location, evidence);
    return { source: 'skills', ...(skill && { name: skill.name, file }), text };
  });
