import test from 'ava';
import { badValue, carries, invalid, project, root, unparsed } from './helpers.js';

const emptyRule =
  'permissions.allow: Invalid permission rule "Bash()" was skipped: Empty parentheses. Either specify a pattern or use just "Bash" without parentheses';
const unmatched =
  'Write(x) is not matched by file permission checks — only Edit(path) rules are. Use Edit(x) instead (Edit rules cover all file-editing tools).';
const unknownKeys =
  'Agent file .claude/agents/y.md has frontmatter keys Claude Code does not recognize or apply: "tool" (did you mean "tools"?), "allowed-tools" (did you mean "tools"?), "modle" (did you mean "model"?)';
const untrusted = 'Ignoring 1 permissions.allow entry from .claude/settings.json: this workspace has not been trusted';
const overBudget = 'Skill listing over budget: 40 skills, 9000 chars > 8000 budget';

for (const [code, line, said, suggestion] of [
  ['setting-skipped', invalid(project, emptyRule), emptyRule, 'Bash'],
  ['settings-dropped', badValue(project), 'cleanupPeriodDays: Expected number, but received string'],
  [
    'rule-ineffective',
    `[permissions] Permission deny rule (.claude/settings.json): ${unmatched}`,
    unmatched,
    'Edit(x)',
  ],
  ['harness-warning', `[agents] ${unknownKeys}`, unknownKeys, 'tools, model'],
  ['untrusted-workspace', `${untrusted}. Run Claude Code`, untrusted],
  ['front-matter-invalid', unparsed, 'YAML Parse error'],
  ['listing-over-budget', overBudget, overBudget],
  [
    'mcp-failed',
    `MCP config errors for ${root}/.mcp.json: ["MCP config is not a valid JSON"]`,
    'MCP config is not a valid JSON',
  ],
])
  test(`${code} carries the harness's words`, carries, { log: [line] }, { code, said, suggestion });
