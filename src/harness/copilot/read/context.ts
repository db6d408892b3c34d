import type { Piece, RequestContext } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { type ModelRequest, systemText, type Tool, textsIn, toolNames } from '../../../protocol/request.js';
import { unique } from '../../../support/json.js';
import { underRoot } from '../../shared/session/pieces.js';
import { eventsIn, type SessionEvent, serverStates, skillsLoadedIn, transcriptOf } from './events.js';
import { addedByHooks } from './hooks.js';
import { endOfTools, listingIn, readListing, skillsIn } from './listing.js';
import { readLater, takeMemory } from './memory.js';
import { isInjected } from './threads.js';

/** Copilot puts skills and instruction files into the system prompt. Its subagents are part of the `task` tool. */
export function readContext(request: ModelRequest, evidence: Evidence): RequestContext {
  const events = eventsIn(evidence.ended.stdout);
  const transcript = transcriptOf(evidence);
  const system = systemText(request);
  const listing = listingIn(system);
  const [head, tail] = [system.slice(0, endOfTools(system)), system.slice(endOfTools(system))];
  const memory = takeMemory(tail, evidence);
  const servers = [...serverStates(events).keys()];
  const toolPiece = ({ name, json }: Tool): Piece => {
    const isServed = servers.some((server) => name.startsWith(`${server.replace(/[^\w-]/g, '-')}-`));
    return { source: isServed ? 'mcp' : 'tools', name, text: json() };
  };
  const ofHooks = addedByHooks(transcript ?? []);
  const pieces = [
    ...request.tools.map(toolPiece),
    { source: 'system', text: head.replace(listing, '') + memory.rest } satisfies Piece,
    ...memory.pieces,
    ...splitListing(listing, events, evidence),
    ...request.messages.flatMap((message) =>
      message.parts.flatMap((part): Piece[] =>
        message.role === 'user' && part.kind === 'text'
          ? splitUserText(part.text, ofHooks, evidence)
          : textsIn([{ ...message, parts: [part] }]).map((text) => ({ source: 'other', text })),
      ),
    ),
  ];
  const loaded = unique(pieces.flatMap(({ source, file }) => (source === 'memory' && file) || []));
  return {
    pieces,
    deferred: toolNames(request).some((name) => name.startsWith('tool_search')) ? undefined : [],
    skills: skillsIn(request)?.map(({ name }) => name) ?? null,
    memory: memory.isKnown ? loaded : null,
    unmarked: transcript ? ['agents'] : ['agents', 'hooks'],
  };
}

function splitUserText(text: string, ofHooks: string[], evidence: Evidence): Piece[] {
  const later = readLater(text, evidence);
  if (later) return later;
  const [, date = '', typed = ''] = /^(<current_datetime>[^<]*<\/current_datetime>\s*)?(.*)$/s.exec(text) ?? [];
  const prompt = date ? evidence.row.prompt.map((one) => one.trim()).find((one) => typed.startsWith(one)) : undefined;
  const pieces: Piece[] = [{ source: 'other', text: date }];
  let rest = typed.slice(prompt?.length ?? 0);
  if (prompt) pieces.push({ source: 'prompt', text: prompt });
  for (const added of ofHooks.filter((one) => rest.includes(one))) {
    // An earlier text may have held this one.
    if (rest.includes(added)) pieces.push({ source: 'hooks', text: added });
    rest = rest.replace(added, '');
  }
  const isTyped = date !== '' && prompt === undefined && !isInjected(rest);
  pieces.push({ source: isTyped ? 'prompt' : 'other', text: rest });
  return pieces.filter((piece) => piece.text);
}

/** The listing has no paths, so each skill's file is taken from the events. */
function splitListing(listing: string, events: SessionEvent[], evidence: Evidence): Piece[] {
  const loaded = skillsLoadedIn(events);
  const pieceFor = (name: string, text: string): Piece => {
    const { path: file, source } = loaded.findLast((skill) => skill.name === name) ?? {};
    const isOwn = typeof file === 'string' && source !== 'builtin';
    return { source: 'skills', name, ...(isOwn && { file: underRoot(file, evidence) }), text };
  };
  const entries = listing.match(/<skill>[\s\S]*?<\/skill>\n?/g) ?? [];
  let frame = listing.replace(entries.join(''), '');
  const pieces = readListing(listing).map(({ name }, index) => {
    const entry = entries[index];
    if (entry) return pieceFor(name, entry);
    const at = frame.indexOf(name, frame.indexOf(': '));
    if (at !== -1) frame = frame.slice(0, at) + frame.slice(at + name.length);
    return pieceFor(name, at === -1 ? '' : name);
  });
  return listing ? [{ source: 'skills', text: frame }, ...pieces] : [];
}
