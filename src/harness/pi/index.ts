import { anthropicMessages } from '../../protocol/anthropic-messages/index.js';
import type { Harness } from '../harness.js';
import { filesToRecord } from './config/files.js';
import { argumentsFor, configure, offlineEnv, programs } from './launch/command.js';
import { continuation } from './launch/continuation.js';
import { prepare } from './launch/prepare.js';
import { spellCall } from './launch/steps.js';
import { readContext } from './read/context.js';
import { read } from './read/session.js';
import { threadOf } from './read/threads.js';
import { transcripts } from './read/transcripts.js';
import { routes } from './routes/index.js';

export const pi: Harness = {
  name: 'pi',
  title: 'pi',
  protocol: anthropicMessages,
  release: {
    package: '@earendil-works/pi-coding-agent',
    releasedWith: /^@earendil-works\//,
    binary: 'pi',
    oldest: '0.74.2',
    programs,
  },
  config: {
    ancestorFiles: ['.pi', '.agents', 'AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'],
  },
  launch: {
    revision: 2,
    defaultModel: 'haiku',
    ownFlags: ['print', 'mode'],
    offlineEnv,
    argumentsFor,
    configure,
    prepare,
  },
  drivers: { stdin: (prompts) => ({ input: prompts.slice(0, 1) }), continuation },
  turns: { spellCall, threadOf },
  reader: { filesToRecord, read, readContext, normalise: (text) => text.replace(/\b(pi-\w+-)[0-9a-f]{8,}/g, '$1<id>') },
  transcripts,
  loadInspector: async () => (await import('./inspect/index.js')).inspector,
  routes,
};
