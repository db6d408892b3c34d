import { anthropicMessages } from '../../protocol/anthropic-messages/index.js';
import type { Harness } from '../harness.js';
import {
  argumentsFor,
  configure,
  conflictIn,
  defaultModel,
  inputFor,
  logFile,
  offlineEnv,
  programs,
} from './launch/command.js';
import { continuation } from './launch/continuation.js';
import { hostFor } from './launch/host.js';
import { locks } from './launch/locks.js';
import { prepareManaged } from './launch/managed.js';
import { prepare } from './launch/prepare.js';
import { spellAgent, spellCall } from './launch/steps.js';
import { readContext } from './read/context.js';
import { readCosts } from './read/costs.js';
import { countLoadedSkills, facts } from './read/facts.js';
import { filesToRecord } from './read/files.js';
import { normalise } from './read/normalise.js';
import { read } from './read/session.js';
import { isInjected, threadOf } from './read/threads.js';
import { transcripts } from './read/transcripts.js';
import { routes } from './routes/index.js';
import { operatorFor } from './terminal/operator.js';

export const claudeCode: Harness = {
  name: 'claude-code',
  title: 'Claude Code',
  protocol: anthropicMessages,
  release: { package: '@anthropic-ai/claude-code', binary: 'claude', oldest: '2.1.50', programs },
  config: {
    ancestorFiles: ['.claude', 'CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.mcp.json'],
    localFiles: ['.claude/settings.local.json', 'CLAUDE.local.md'],
  },
  launch: {
    defaultModel,
    ownFlags: ['print', 'debug-file', 'output-format', 'input-format'],
    offlineEnv,
    logFile,
    conflictIn,
    argumentsFor,
    configure,
    prepare,
  },
  drivers: { stdin: inputFor, continuation, host: hostFor, terminal: operatorFor },
  turns: { spellCall, spellAgent, threadOf, isInjected },
  reader: { filesToRecord, read, readCosts, readContext, facts, countLoadedSkills, normalise },
  transcripts,
  managed: prepareManaged,
  skillTool: { locks },
  loadInspector: async () => (await import('./inspect/index.js')).inspector,
  routes,
};
