import { anthropicMessages } from '../../protocol/anthropic-messages/index.js';
import type { Harness } from '../harness.js';
import { argumentsFor, conflictIn, offlineEnv, release } from './launch/command.js';
import { continuation, resume } from './launch/continuation.js';
import { locks } from './launch/locks.js';
import { configure, prepare } from './launch/prepare.js';
import { spellAgent, spellCall } from './launch/steps.js';
import { readContext } from './read/context.js';
import { filesToRecord } from './read/recorded-files.js';
import { read } from './read/session.js';
import { isInjected, threadOf } from './read/threads.js';
import { transcripts } from './read/transcripts.js';
import { routes } from './routes/index.js';

export const copilot: Harness = {
  name: 'copilot',
  title: 'Copilot CLI',
  protocol: anthropicMessages,
  whyNotLive: "its models are GitHub's, and probe has no relay for that service",
  release,
  config: {
    ancestorFiles: ['.github/skills', '.agents', '.claude/skills', '.claude/commands'],
    localFiles: ['.github/copilot/settings.local.json', '.claude/settings.local.json'],
  },
  launch: { ownFlags: ['output-format'], offlineEnv, conflictIn, argumentsFor, configure, prepare },
  drivers: { stdin: (prompts) => ({ input: prompts.slice(0, 1) }), resume, continuation },
  turns: { spellCall, spellAgent, threadOf, isInjected, retries: true },
  reader: {
    filesToRecord,
    read,
    readContext,
    normalise: (text) =>
      text.replace(/(<current_datetime>)[^<]+/g, '$1<time>').replace(/(<shellId: |\bshellId: ?)\d+/g, '$1<id>'),
  },
  transcripts,
  skillTool: { locks },
  loadInspector: async () => (await import('./inspect/index.js')).inspector,
  routes,
};
