import type { Row } from '../../../core/row.js';
import type { Call } from '../../../core/script.js';

const sample = 'probe-sample.txt';
const at = (name: string): string => `$PROBE_ROOT/workspace/${name}`;

/** A call of each common tool that passes validation, so that it reaches the hooks. The first four do no harm if they run. */
export const sampleCalls: Record<string, Call> = {
  Bash: { bash: 'true' },
  Read: { read: sample },
  Write: { write: 'probe-written.txt', text: 'a\n' },
  Edit: { tool: 'Edit', input: { file_path: at('probe-edited.txt'), old_string: '', new_string: 'a\n' } },
  Glob: { tool: 'Glob', input: { pattern: sample } },
  Grep: { tool: 'Grep', input: { pattern: 'a', path: at(sample) } },
  WebFetch: { tool: 'WebFetch', input: { url: 'https://example.invalid/', prompt: 'Say.' } },
  WebSearch: { tool: 'WebSearch', input: { query: 'probe' } },
  Agent: { tool: 'Agent', input: { description: 'Start', prompt: 'Answer.', subagent_type: 'general-purpose' } },
  Skill: { skill: 'probe-sample' },
};

export const harmlessTools = ['Bash', 'Read', 'Write', 'Edit'];

/** What those calls need. */
export const sampleFiles: Row['files'] = { [`workspace/${sample}`]: { text: 'a\n' } };
export const sampleSkill: Row['files'] = { 'workspace/.claude/skills/probe-sample/SKILL.md': { text: 'A sample.\n' } };
