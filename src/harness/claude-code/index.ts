import type { Harness } from '../harness.js';
import { argumentsFor, configure, conflictIn, inputFor, offlineEnv, programs } from './launch.js';
import { locks } from './locks.js';
import { normalise, observe } from './observe.js';
import { readPlugin } from './plugin.js';
import { threadOf } from './threads.js';
import { transcripts } from './transcripts.js';

export const claudeCode: Harness = {
  name: 'claude-code',
  title: 'Claude Code',
  package: '@anthropic-ai/claude-code',
  binary: 'claude',
  oldest: '2.1.50',
  ownFlags: ['print', 'debug-file', 'output-format', 'input-format'],
  ancestorFiles: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.mcp.json'],
  offlineEnv,
  programs,
  conflictIn,
  argumentsFor,
  configure,
  inputFor,
  threadOf,
  observe,
  normalise,
  transcripts,
  skillCall: (skill) => ({ name: 'Skill', input: { skill } }),
  locks,
  readPlugin,
};
