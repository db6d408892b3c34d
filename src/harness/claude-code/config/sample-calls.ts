import type { Row } from '../../../core/row.js';
import type { Call } from '../../../core/script.js';
import type { PermissionRule } from './declared.js';

const sample = 'probe-sample.txt';

/** A valid call of each common tool, so that it reaches the hooks. The first four do no harm if they run. */
export const sampleCalls = (cwd = 'workspace'): Record<string, Call> => ({
  Bash: { bash: 'true' },
  Read: { read: sample },
  Write: { write: 'probe-written.txt', text: 'a\n' },
  Edit: {
    tool: 'Edit',
    input: { file_path: `$PROBE_ROOT/${cwd}/probe-edited.txt`, old_string: '', new_string: 'a\n' },
  },
  Glob: { tool: 'Glob', input: { pattern: sample } },
  Grep: { tool: 'Grep', input: { pattern: 'a', path: `$PROBE_ROOT/${cwd}/${sample}` } },
  WebFetch: { tool: 'WebFetch', input: { url: 'https://example.invalid/', prompt: 'Say.' } },
  WebSearch: { tool: 'WebSearch', input: { query: 'probe' } },
  Agent: { tool: 'Agent', input: { description: 'Start', prompt: 'Answer.', subagent_type: 'general-purpose' } },
  Skill: { skill: 'probe-sample' },
});

export const harmlessTools = ['Bash', 'Read', 'Write', 'Edit'];

/** The files that the sample calls need. */
export const sampleFiles = (cwd = 'workspace'): Row['files'] => ({ [`${cwd}/${sample}`]: { text: 'a\n' } });
export const sampleSkill: Row['files'] = { 'workspace/.claude/skills/probe-sample/SKILL.md': { text: 'A sample.\n' } };

/** How many rules one session tries. */
export const mostRules = 400;
export const writingTools = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
export const systemFolders = ['etc', 'home', 'Users', 'root', 'var', 'usr', 'opt', 'private'];
export const absolutePath = new RegExp(`^/(${systemFolders.join('|')})/`);

/**
 * Makes a call that a rule was meant to match. `folders` are the project's own, which may be named like the system's.
 */
export function sampleOf({ text }: Pick<PermissionRule, 'text'>, folders: string[] = []): Call | undefined {
  const [, tool = '', pattern] = /^(\w+)\((.+)\)$/s.exec(text) ?? [];
  if (pattern === undefined) return undefined;
  if (tool === 'Bash') {
    const command = pattern
      .replace(/\\([()])/g, '$1')
      .replace(/:\*$/, '')
      .replace(/:\*/g, ' *')
      .replaceAll('*', 'x')
      .trim();
    return command ? { bash: command } : undefined;
  }
  if ((tool !== 'Read' && !writingTools.includes(tool)) || /^!|[[\]?\\]/.test(pattern)) return undefined;
  const file = pattern
    .replace(/\{([^,}]*)[^}]*\}/g, '$1')
    .replace(/\*+/g, 'x')
    .replace(/\/$/, '/x')
    .replace(/^\$\{?HOME\}?\//, '~/');
  const isOfSystem = absolutePath.test(file) && !folders.includes(file.split('/')[1] ?? '');
  const placed = file.replace(/^\/\/?/, (slashes) => (slashes === '//' || isOfSystem ? '/' : './'));
  return tool === 'Read' ? { read: placed } : { write: placed, text: 'x' };
}
