import type { Warning } from '../../../../core/codes.js';
import type { Finding } from '../../../../core/inspection.js';
import { slipOf } from '../../../../support/text.js';
import { isSteeringKey, renameKey } from '../../../shared/prose/front-matter.js';
import { agentsIn, type Definition } from '../../config/definitions.js';
import { agentNameIn, definitionsBySession } from '../../inspect/definitions.js';
import { fileNamedBy } from '../../inspect/in-force.js';
import { type AgentEntry, agentEntry, toolAndMessageText, warningsIn } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { findingOnKey } from './front-matter.js';
import { unheardKeys } from './steering.js';

/** This list only serves to name the key that was meant. The session shows whether the written key has an effect. */
const agentKeys = [
  ...['name', 'description', 'tools', 'disallowedTools', 'model', 'permissionMode', 'maxTurns', 'skills'],
  ...['mcpServers', 'hooks', 'memory', 'background', 'effort', 'isolation', 'color', 'initialPrompt'],
];
/** Keys that are notes for people, or that the agents of Copilot, Cursor, OpenCode and Gemini CLI may have. */
const harmless =
  /^(version|authors?|tags|category|license|metadata|title|created|updated|examples?|emoji|icon|type|keywords|status|owner|source|x-.*|argument-hint|handoffs|target|infer|agents|mcp-servers|user-invocable|disable-model-invocation|readonly|is_background|mode|temperature|top_p|permission|steps|hidden|kind|timeout_mins)$/;

/** Whether a warning lists an agent's ignored keys. This rule reports those one by one. */
export const isAboutAgentKeys = ({ said = '' }: Warning): boolean =>
  /frontmatter keys? Claude Code does not recognize or apply/.test(said);

/** An agent's front matter key that has no effect. */
export const agentKeyFaults: ClaudeRule = {
  codes: ['front-matter-key', 'harness-warning'],
  check: (survey, trials) => ({
    findings: definitionsBySession(survey, trials).flatMap(({ checked, trial }) => {
      const request = toolAndMessageText(trial);
      const complaints = warningsIn(trial, 'harness-warning').filter(isAboutAgentKeys);
      return agentsIn(checked).flatMap((agent) => {
        const name = agentNameIn(agent, trial);
        if (name === undefined) return [];
        const entry = agentEntry(request, name);
        const said = complaints.find((warning) => fileNamedBy(warning, survey) === agent.file)?.said ?? '';
        return [
          ...Object.keys(agent.values).flatMap((key) => checkKey(agent, key, entry, said) ?? []),
          ...(entry ? unheardKeys(agent, name, entry.description, survey) : []),
        ];
      });
    }),
  }),
};

function meantBy(key: string): string | undefined {
  const plain = key.toLowerCase().replace(/[-_ ]/g, '');
  if (/^(allow(ed)?|available|permitted|enabled)tools$|^tools(allowed|access)$/.test(plain)) return 'tools';
  if (/^(disallow|den(y|ied)|blocked|forbidden|excluded?|disabled)tools$/.test(plain)) return 'disallowedTools';
  return slipOf(key, agentKeys);
}

function checkKey(agent: Definition, key: string, entry: AgentEntry | undefined, said: string): Finding | undefined {
  const { file, values, lineOf, names } = agent;
  if (harmless.test(key) || isSteeringKey(key) || key === 'when_to_use') return undefined;
  const meant = agentKeys.includes(key) ? undefined : meantBy(key);
  const isIgnored = said.replace(/ \(did you mean "[^"]+"\?\)/g, '').includes(`"${key}"`);
  const where = findingOnKey(agent, key);
  const complaint = 'Claude Code logged that it does not recognize or apply the key.';
  // An empty list of tools is a limit, but under the right key a blank value would take every tool away.
  const isBlank = String(values[key] ?? '') === '' && !(meant === 'tools' && Array.isArray(values[key]));
  const canRename = meant !== undefined && !(meant in values) && !isBlank;
  if (!canRename) {
    const message = `The key "${key}" has no effect.`;
    const fix = meant ? `Remove it. What counts is ${meant}.` : "Move its text to the agent's body, or remove it.";
    return isIgnored
      ? { ...where, code: 'harness-warning', severity: 'note', message, evidence: complaint, fix }
      : undefined;
  }

  const renamed = { ...where, fix: `Write ${meant} in place of ${key}.` };
  const edits = renameKey(file, lineOf(key), key, meant);
  const isUnlimited = entry?.tools?.startsWith('All tools') && (meant === 'tools' || !entry.tools.includes('except'));
  if (/^(tools|disallowedTools)$/.test(meant) && isUnlimited) {
    const message = `The key "${key}" has no effect, so the agent ${names[0]} is not limited by it.`;
    return { ...renamed, severity: 'error', message, evidence: `The first request gives it "${entry?.tools}".`, edits };
  }
  if (!isIgnored) return undefined;
  // The right key would start programs, or let the agent do more without asking.
  const isWidening = /^(hooks|mcpServers)$/.test(meant) || (meant === 'permissionMode' && values[key] !== 'plan');
  return { ...renamed, message: `The key "${key}" has no effect.`, evidence: complaint, ...(!isWidening && { edits }) };
}
