import { unique } from '../../../../support/json.js';
import { slipOf } from '../../../../support/text.js';
import { fits, type Hook, matcherKeys, toolsInMatcher } from '../../config/declared.js';
import { setIn } from './edits.js';
import type { HookFinding } from './stand-in-rule.js';

export interface KnownTools {
  /** The tools that the stand-ins' session called. */
  called: string[];
  /** The tools that this session had. */
  real: string[];
  /** Tool prefix -> the tools of one of the subject's servers. */
  ofServers: Map<string, string[]>;
  isUnknown?(name: string): boolean;
}

/** Checks the matcher of a tool's event. `fired` are the tools for which a stand-in with the same matcher ran. */
export function checkToolMatcher(hook: Hook, fired: string[], tools: KnownTools): HookFinding | undefined {
  const missed = findMissedTools(hook, fired, tools);
  return missed || fired.length > 0 ? missed : findUnknownTools(hook, tools);
}

function findMissedTools(hook: Hook, fired: string[], { called, real }: KnownTools): HookFinding | undefined {
  const { event, matcher = '' } = hook;
  const names = toolsInMatcher(matcher);
  // A name that is no slip of a called tool stays, since it may be a tool that wasn't called.
  const corrected = names.map((name) => (real.includes(name) ? name : (slipOf(name, called) ?? name)));
  const meant = corrected.filter((name) => called.includes(name));
  const missed = unique(meant).filter((tool) => !fired.includes(tool));
  if (missed.length === 0) return undefined;
  const isList = /^[\w|, -]+$/.test(matcher) && !names.some((name) => /^(or|and)$/i.test(name));
  const mended = unique([...(isList ? corrected : meant), ...fired]).join('|');
  return {
    message: `The ${event} hook never runs for ${missed.join(' or ')}.`,
    evidence: `${missed.join(' and ')} ${missed.length > 1 ? 'were' : 'was'} called, and a stand-in with the matcher "${matcher}" did not run.`,
    fix: /\w\(/.test(matcher)
      ? `A matcher sees only the tool's name. Write ${missed.join('|')}, and put the rest in the hook's "if".`
      : `Write ${mended}.`,
    edits: isList ? setIn(hook, matcherKeys(hook), mended) : undefined,
  };
}

function findUnknownTools({ event, matcher = '' }: Hook, tools: KnownTools): HookFinding | undefined {
  const names = toolsInMatcher(matcher);
  const offered = [...tools.ofServers]
    .filter(([prefix]) => `${names[0]}__`.startsWith(prefix))
    .flatMap(([, own]) => own);
  if (offered.length > 0 && names.length === 1 && !offered.some((tool) => fits(matcher, tool)))
    return {
      message: `The ${event} hook matches none of its server's tools.`,
      evidence: `The server offers ${offered.slice(0, 8).join(', ')}.`,
      fix: 'Name a tool in full, or end the matcher with __.* for all of them.',
    };
  const isExpression = /[=&]{2}|\smatches\s/.test(matcher);
  const isNoTool = (name: string) => tools.isUnknown?.(name) || /^\*?\.\w+$|^\*\*?\//.test(name);
  const namesNoTool = isExpression || (names.length > 0 && names.every(isNoTool));
  if (!namesNoTool || tools.real.some((tool) => fits(matcher, tool))) return undefined;
  return {
    message: `The ${event} hook never runs.`,
    evidence: `${tools.called.join(', ')} were called, and a stand-in with the matcher "${matcher}" ran for none. It names no tool that Claude Code knows.`,
    fix: "A matcher is a tool's name, names joined by |, or a regex on the name.",
  };
}
