import { anthropicMessages } from '../../protocol/anthropic-messages/index.js';
import type { Harness } from '../harness.js';
import { readContext } from './context.js';
import { continuation } from './continuation.js';
import { readCosts } from './costs.js';
import { countLoadedSkills, facts } from './facts.js';
import { filesToRecord } from './files.js';
import { hostFor } from './host.js';
import { inspector } from './inspect/index.js';
import {
  argumentsFor,
  configure,
  conflictIn,
  defaultModel,
  inputFor,
  logFile,
  offlineEnv,
  programs,
} from './launch.js';
import { locks } from './locks.js';
import { normalise } from './normalise.js';
import { prepare, prepareManaged } from './prepare.js';
import { read } from './read.js';
import { remedies } from './remedies.js';
import { routes } from './routes/index.js';
import { starter } from './starter.js';
import { spellAgent, spellCall } from './steps.js';
import { operatorFor } from './terminal/operator.js';
import { isInjected, threadOf } from './threads.js';
import { transcripts } from './transcripts.js';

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
  inspector,
  remedies,
  routes,
  starter,
};
