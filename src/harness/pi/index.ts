import { anthropicMessages } from '../../protocol/anthropic-messages/index.js';
import type { Harness } from '../harness.js';
import { readContext } from './context.js';
import { continuation } from './continuation.js';
import { filesToRecord } from './files.js';
import { inspector } from './inspector.js';
import { argumentsFor, configure, offlineEnv, programs } from './launch.js';
import { prepare } from './prepare.js';
import { read } from './read.js';
import { routes } from './routes/index.js';
import { starter } from './starter.js';
import { spellCall } from './steps.js';
import { threadOf } from './threads.js';
import { transcripts } from './transcripts.js';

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
  inspector,
  routes,
  starter,
};
