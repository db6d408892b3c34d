import type { Piece } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { existed, linesOf, underRoot } from '../../shared/session/pieces.js';
import { heading } from './listing.js';
import { readHeader } from './memory.js';

/** A stretch of text that Claude Code added to the messages. */
export interface Section extends Piece {
  /** Whether the section has its own reminder tags. With newer models, many sections share one untagged message. */
  isWrapped: boolean;
}

export const deferredHeading = /^(The following deferred tools are now available|<available-deferred-tools>)/;
export const withdrawnHeading = /^The following deferred tools are no longer available/;
export const mcpHeading = '# MCP Server Instructions';

const openings: [RegExp, Piece['source']][] = [
  [new RegExp(`^${heading}$`), 'skills'],
  [/^New skills discovered in /, 'skills'],
  [/^(Available agent types|New agent types are now available) for the \w+ tool:/, 'agents'],
  [/^The following agent types are no longer available:/, 'agents'],
  [deferredHeading, 'tools'],
  [withdrawnHeading, 'tools'],
  [new RegExp(`^${mcpHeading}$`), 'mcp'],
  [/^This is ambient context /, 'other'],
  [/^# Output Style: /, 'system'],
  [/^(# claudeMd$|Codebase and user instructions are shown below|Auto-memory is shown below)/, 'memory'],
  [/^(# (Environment|Context management)$|<total_tokens>|Today's date is|You are powered by the model)/, 'other'],
];
const hookOpening = /^([\w.]+(?::\S+)?) hook (?:success|additional context|blocking error)\b/;
const tag = /^<\/?system-reminder>$/;
const contextKey = /^# (currentDate|userEmail|gitStatus)$/;
/** What Claude Code puts before a line of a file that looks like one of its own. */
const disclaimer = /^\[text of this file[^\]]*\] /;

/** Cuts a text at the lines that open a section. A line that is quoted from the current section's file opens none. */
export function toSections(text: string, evidence: Evidence): Section[] {
  const lines = linesOf(text);
  const sections: Section[] = [];
  let isWrapped = false;
  let quoted: string[] = [];
  for (const [index, whole] of lines.entries()) {
    const line = whole.trimEnd();
    const last = sections.at(-1);
    const before = lines[index - 1]?.trimEnd() ?? '';
    const isLastTag = line === '</system-reminder>' && lines.slice(index + 1).every((rest) => !rest.trim());
    let opened: Omit<Piece, 'text'> | undefined;
    if (tag.test(line) || (last?.source === 'memory' && contextKey.test(line))) opened = { source: 'other' };
    else if (isWrapped && last?.source !== 'other' && last?.source !== 'memory') opened = undefined;
    else if (before === '' || tag.test(before) || line === '# claudeMd') {
      const next = lines.slice(index + 1, index + 4).find((rest) => rest.trim());
      opened = readOpening(line, next?.trim() ?? '', isWrapped, evidence);
      if (isWrapped && last?.source === 'memory' && opened?.source !== 'memory') opened = undefined;
    }

    const at = opened || disclaimer.test(line) ? quoted.indexOf(line.replace(disclaimer, '')) : -1;
    if (at !== -1 && !isLastTag) {
      quoted = quoted.slice(at + 1);
      opened = undefined;
    }
    if (last && !opened) {
      last.text += whole;
      continue;
    }
    if (tag.test(line)) isWrapped = line === '<system-reminder>';
    sections.push({ source: 'other', ...opened, text: whole, isWrapped });
    const own = opened?.file === undefined ? '' : evidence.files[readHeader(line)?.file ?? ''];
    quoted = own ? own.split('\n').map((ownLine) => ownLine.trim()) : [];
  }
  return sections;
}

function readOpening(
  line: string,
  next: string,
  isWrapped: boolean,
  evidence: Evidence,
): Omit<Piece, 'text'> | undefined {
  const header = readHeader(line);
  if (header) {
    const { file, isLabelled } = header;
    // Where a hook's text can run on into a header, the file's own text must follow it.
    const isGenuine = isWrapped || isLabelled || (evidence.files[file] ?? next).includes(next);
    return isGenuine && existed(file, evidence) ? { source: 'memory', file: underRoot(file, evidence) } : undefined;
  }
  const name = hookOpening.exec(line)?.[1];
  if (name) return { source: 'hooks', name };
  const source = openings.find(([pattern]) => pattern.test(line))?.[1];
  return source && { source };
}
