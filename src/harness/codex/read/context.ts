import type { Piece, RequestContext } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { type ModelRequest, textsIn, toolNames } from '../../../protocol/request.js';
import { unique } from '../../../support/json.js';
import { holdsAnyOf, toolPiece, underRoot } from '../../shared/session/pieces.js';
import { memoryNames } from '../config/files.js';
import { isListing, readListing, skillsIn } from './listing.js';
import { isMemory, splitMemory } from './memory.js';
import { isInjected } from './threads.js';

/** Codex sends each kind of text as a block of its own. It doesn't mark what a hook adds, and lists no subagents. */
export function readContext(request: ModelRequest, evidence: Evidence): RequestContext {
  let isMemoryKnown = true;
  const split = (text: string, role: string, source: Piece['source']): Piece[] => {
    if (role === 'developer' && isListing(text)) return splitListing(text, evidence);
    if (role !== 'user' || source === 'prompt' || !isMemory(text)) return [{ source, text }];
    const files = splitMemory(text, evidence);
    isMemoryKnown &&= files !== null;
    return files ?? [{ source: 'memory', text }];
  };
  const pieces = [
    ...request.tools.map(toolPiece),
    ...request.system.flatMap((text) => split(text, 'developer', 'system')),
    ...request.messages.flatMap((message) =>
      textsIn([message]).flatMap((text) => {
        const role = message.parts.every(({ kind }) => kind === 'text') ? message.role : 'tool';
        const isTyped = role === 'user' && (evidence.row.prompt.includes(text) || !isInjected(text));
        return split(text, role, isTyped ? 'prompt' : 'other');
      }),
    ),
  ];
  const loaded = unique(pieces.flatMap(({ source, file }) => (source === 'memory' && file) || []));
  const absent = Object.keys(evidence.files).filter(
    (file) => memoryNames.some((name) => file.endsWith(`/${name}`)) && !loaded.includes(underRoot(file, evidence)),
  );
  const opening = request.messages.slice(0, 1).flatMap((message) => textsIn([message]));
  const unplaced = opening.filter((text) => !isMemory(text) && !evidence.row.prompt.includes(text));
  // Only the namespaces of deferred tools are named.
  const defers =
    toolNames(request).includes('tool_search') || request.system.some((text) => text.startsWith('<tools>\nDeferred'));
  return {
    pieces,
    deferred: defers ? undefined : [],
    skills: skillsIn(request)?.map(({ name }) => name) ?? null,
    memory: isMemoryKnown && !holdsAnyOf(absent, unplaced, evidence) ? loaded : null,
    unmarked: ['hooks', 'agents'],
  };
}

function splitListing(listing: string, evidence: Evidence): Piece[] {
  const skills = readListing(listing) ?? [];
  return [
    { source: 'skills', text: listing.replace(skills.map(({ text }) => text).join(''), '') },
    ...skills.map(({ name, file, text }): Piece => ({ source: 'skills', name, file: underRoot(file, evidence), text })),
  ];
}
