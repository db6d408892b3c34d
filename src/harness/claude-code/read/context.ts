import type { Piece, RequestContext } from '../../../facts/context.js';
import type { Evidence, ListedSkill } from '../../../facts/session.js';
import { type ModelRequest, type Part, type Tool, textsIn, toolNames } from '../../../protocol/request.js';
import { sourceOfTool, splitPiece, toolPiece, underRoot } from '../../shared/session/pieces.js';
import { heading, joinListings, type ListingClues, readListing } from './listing.js';
import { readMemory } from './memory.js';
import { deferredHeading, mcpHeading, type Section, toSections, withdrawnHeading } from './sections.js';
import { skillFilesIn } from './skill-files.js';
import { sourcesOf } from './sources.js';

/** Cuts a request's messages into what Claude Code added, and what the user, the model and the tools said. */
function splitMessages(request: ModelRequest, evidence: Evidence): { spoken: Piece[]; sections: Section[] } {
  const spoken: Piece[] = [];
  const sections: Section[] = [];
  for (const { role, parts } of request.messages) {
    for (const part of parts) {
      for (const text of textsIn([{ role, parts: [part] }])) {
        const start = startOfAdded(text, role, part, evidence);
        const source = role === 'user' && part.kind === 'text' ? 'prompt' : 'other';
        if (start > 0) spoken.push({ source, text: text.slice(0, start) });
        sections.push(...toSections(text.slice(start), evidence));
      }
    }
  }
  return { spoken, sections };
}

const isListing = ({ source, text }: Section): boolean => source === 'skills' && text.startsWith(heading);

/** Reads each skill listing of a request, oldest first. A listing that can't be read is `null`. */
export const readListings = (request: ModelRequest, evidence: Evidence): (ListedSkill[] | null)[] =>
  splitMessages(request, evidence)
    .sections.filter(isListing)
    .map((section) => skillsIn(section, evidence));

export function readContext(request: ModelRequest, evidence: Evidence): RequestContext {
  const { spoken, sections } = splitMessages(request, evidence);
  const listings = new Map(sections.filter(isListing).map((section) => [section, skillsIn(section, evidence)]));
  const written = [
    ...request.system.flatMap((text) => splitSystem(text, evidence)),
    ...sections.flatMap((section) => splitSection(section, listings.get(section) ?? [], evidence)),
  ];
  return {
    pieces: [...request.tools.flatMap(splitTool), ...written, ...spoken],
    deferred: readDeferred(request, sections, evidence),
    skills: joinListings([...listings.values()])?.map(({ name }) => name) ?? null,
    memory: readMemory(written, evidence),
    unmarked: [],
  };
}

/** Where Claude Code's own additions to a text start. What comes before is the user's, the model's or a tool's. */
function startOfAdded(text: string, role: string, part: Part, evidence: Evidence): number {
  if (role === 'system') return 0;
  if (role !== 'user') return text.length;
  if (part.kind !== 'result') {
    const isTyped = evidence.row.prompt.some((prompt) => prompt.trim() === text.trim());
    return !isTyped && /^\s*<(system-reminder|available-deferred-tools)>/.test(text) ? 0 : text.length;
  }
  if (!text.includes('<system-reminder>')) return text.length;
  // The events have a result as the tool gave it, with no reminders.
  const own = sourcesOf(evidence)
    .events.messages.flatMap(({ parts }) => parts)
    .flatMap((printed) => (printed.kind === 'result' && printed.id === part.id ? printed.texts : []))
    .map((printed) => printed.trim())
    .find((printed) => text.includes(printed));
  const start = text.indexOf('<system-reminder>\n', own ? text.indexOf(own) + own.length : 0);
  return start === -1 ? text.length : start;
}

const skillsIn = ({ text, isWrapped }: Section, evidence: Evidence): ListedSkill[] | null =>
  readListing([isWrapped ? `<system-reminder>\n${text}` : text], listingClues(evidence));

export function listingClues(evidence: Evidence, offerable: string[] = []): ListingClues {
  const { events, log } = sourcesOf(evidence);
  return { known: events.inventory.names, offerable, sent: log.counts.sent, skillFiles: () => skillFilesIn(evidence) };
}

const isToolName = (line: string): boolean => /^[\w.-]+$/.test(line);

/** The tool names below a heading. A name may be followed by a hint on when to use the tool. */
const toolNamesIn = (text: string): string[] =>
  (text.split(/\n\n|\n<\//)[0] ?? '')
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.replace(/^([\w.-]+): .*/, '$1'));

/** Reads the deferred tools. Their list is sent even when every tool is, so it counts only if ToolSearch is offered. */
function readDeferred(request: ModelRequest, sections: Section[], evidence: Evidence): string[] | null {
  const offered = toolNames(request);
  if (!offered.includes('ToolSearch')) return [];
  const lists = sections.filter(({ source }) => source === 'tools');
  const deferred = new Set<string>();
  // A later list adds to the ones before it, or takes some of their names back.
  for (const { text } of lists) {
    const names = toolNamesIn(text);
    if (deferredHeading.test(text) && !names.every(isToolName)) return null;
    for (const name of names) {
      if (withdrawnHeading.test(text)) deferred.delete(name);
      else deferred.add(name);
    }
  }
  if (lists.some(({ text }) => toolNamesIn(text).length > 0))
    return [...deferred].filter((name) => !offered.includes(name));
  const { tools } = sourcesOf(evidence).events;
  const isSent = (name: string) => offered.includes(name) || (name === 'Task' && offered.includes('Agent'));
  return tools.length > 0 && tools.every(isSent) ? [] : null;
}

const agentIn = (line: string): string | undefined => /^- (.+?): /.exec(line)?.[1];

/** A description may have lines of its own, so an entry runs on to the tools that end it, or to the next agent's. */
function splitAgents(piece: Piece, evidence: Evidence): Piece[] {
  const known = sourcesOf(evidence).events.agents ?? [];
  const endsEntry = /\(Tools: .*\)$/m;
  const hasEnds = endsEntry.test(piece.text);
  let isOpen = false;
  return splitPiece(piece, (line) => {
    const name = agentIn(line);
    const opens = !isOpen || known.includes(name ?? '');
    if (opens) isOpen = hasEnds && name !== undefined;
    if (endsEntry.test(line)) isOpen = false;
    return opens ? { name } : undefined;
  });
}

function splitSection({ isWrapped: _, ...piece }: Section, skills: ListedSkill[], evidence: Evidence): Piece[] {
  if (piece.source === 'mcp') return splitServers(piece, evidence);
  if (piece.source === 'tools')
    return splitPiece(piece, (name) => (isToolName(name) ? { name, source: sourceOfTool(name) } : undefined));
  if (piece.source === 'agents') return splitAgents(piece, evidence);
  if (piece.source !== 'skills') return [piece];
  const files = skillFilesIn(evidence);
  return splitPiece(piece, (line) => {
    const name = skills
      .map((skill) => skill.name)
      .find((skill) => line.startsWith(`- ${skill}`) && /^(: | \(|:?$)/.test(line.slice(skill.length + 2)));
    if (name === undefined) return undefined;
    const [only, second] = files.filter((file) => file.name === name.split(':').at(-1));
    return { name, ...(only && !second && { file: underRoot(only.file, evidence) }) };
  });
}

const hasServer = (name: string, evidence: Evidence): boolean =>
  evidence.ended.stdout.includes(`{"name":${JSON.stringify(name)},"status":`) ||
  Object.hasOwn(sourcesOf(evidence).events.servers, name);

/**
 * A server's instructions may have their own headings, so a heading counts only if it names a server of the session.
 */
const splitServers = (piece: Piece, evidence: Evidence): Piece[] =>
  splitPiece(piece, (line) => {
    const name = /^## (.+)/.exec(line)?.[1];
    return name && hasServer(name, evidence) ? { name } : undefined;
  });

/** The oldest releases have the servers' instructions in the system prompt, before what the row appends. */
function splitSystem(text: string, evidence: Evidence): Piece[] {
  const { instructions = '', launch } = evidence;
  const flagged = launch.command.filter((_arg, index) => launch.command[index - 1] === '--append-system-prompt');
  const appended = [instructions, ...flagged]
    .map((own) => own.trim())
    .find((own) => own && text.trimEnd().endsWith(own));
  const end = appended ? text.lastIndexOf(appended) : text.length;
  const start = text.slice(0, end).indexOf(`\n${mcpHeading}\n`);
  if (start === -1) return [{ source: 'system', text }];
  return [
    { source: 'system', text: text.slice(0, start) + text.slice(end) },
    ...splitServers({ source: 'mcp', text: text.slice(start, end) }, evidence),
  ];
}

const agentList = /Available agent types and the tools they have access to:\\n- (.*?\(Tools: [^\\]*\)|.*?)(?=\\n\\n)/;

/** Older releases list the agents in the description of the tool that starts one. */
function splitTool(tool: Tool): Piece[] {
  const piece = toolPiece(tool);
  const isAgentTool = tool.name === 'Agent' || tool.name === 'Task';
  const list = isAgentTool && agentList.exec(piece.text)?.[0];
  if (!list) return [piece];
  const agents = list
    .split(list.includes('(Tools: ') ? /(?<=(?:\(Tools: [^\\]*\)|access to:)\\n)(?=- )/ : /(?<=\\n)(?=- \S+: )/)
    .map((text): Piece => ({ source: 'agents', name: agentIn(text), text }));
  return [{ ...piece, text: piece.text.replace(list, '') }, ...agents];
}
