import type { Warning } from '../../../core/codes.js';
import { clip, escapeRegex } from '../../../support/text.js';
import { makeWarning } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

// A message is passed on only if it names configuration, so a later release's new noise stays out.
const configFile =
  /\.claude\/(settings|agents|skills|commands|rules|output-styles)|\.mcp\.json|\b(CLAUDE(\.local)?|AGENTS|SKILL)\.md|\b(plugin|marketplace|hooks)\.json/;
const configTerm =
  /\b(settings?|front ?matter|plugins?|marketplaces?|matcher|output style|permission \w+ rule|agent file|MCP config|apiKeyHelper|sandbox(ing)? (is )?(disabled|enabled))\b|^(Warning: )?--[a-z]+|\[permissions\]/i;

/** Messages about Claude Code's internals, and failures of requests, tools, hooks and servers, reported elsewhere. */
const noise = [
  /config with lock|telemetry|auto[ -]mode|CA certs|certificate|Failed to fetch|official marketplace|remote (managed )?settings/i,
  /^API error|^Error (in API request|streaming|in non-streaming)|\btool (input |validation )?(error|failed|threw)/i,
  /^Hooks?\b|^\S+ hook \[|^MCP server "/,
  /^\w*Error\b.*\n(.*\n)*\s+at |^(Error: )?(\w+ )?command (permission check )?failed/i,
];

/** Warnings and errors about the user's configuration that have no code of their own. */
export function findOtherComplaints(notices: Notices, root: string): Warning[] {
  // The log's copy of this message is redacted, and stderr's is not.
  const helper = notices.rest().some((text) => text.startsWith('apiKeyHelper failed'));
  if (helper) notices.take(/^Error getting API key from apiKeyHelper/);
  const inCell = new RegExp(`${escapeRegex(root)}/[^\\s"'\`:,)]*[\\w/]`);
  return notices.rest().flatMap((text) => {
    const line = firstLine(text).replace(/ \(\d+m?s\)| (after|in) \d+m?s\b/g, '');
    const words = line.replace(/\S*\/\S*/g, '');
    if (!(configFile.test(line) || configTerm.test(words)) || noise.some((pattern) => pattern.test(text))) return [];
    const said = line.replace(/^\[\w+\] /, '');
    return makeWarning('harness-warning', `Claude Code said: ${clip(line, 400)}`, {
      file: inCell.exec(line)?.[0],
      said: clip(said, 1000),
    });
  });
}
