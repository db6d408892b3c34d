import type { Harness } from '../harness.js';
import { filesToRecord } from './config/files.js';
import { protocol } from './launch/code-mode.js';
import { argumentsFor, conflictIn, programs } from './launch/command.js';
import { configure, offlineEnv, prepare } from './launch/configure.js';
import { continuation, resume } from './launch/continuation.js';
import { trySandbox } from './launch/sandbox.js';
import { spellAgent, spellCall, waitForAgents } from './launch/steps.js';
import { readContext } from './read/context.js';
import { read } from './read/session.js';
import { isInjected, threadOf } from './read/threads.js';
import { transcripts } from './read/transcripts.js';
import { routes } from './routes/index.js';

export const codex: Harness = {
  name: 'codex',
  title: 'Codex',
  protocol,
  release: { package: '@openai/codex', binary: 'codex', oldest: '0.125.0', programs },
  config: {
    ancestorFiles: ['.codex', '.agents', 'AGENTS.override.md', 'AGENTS.md'],
    localFiles: ['AGENTS.override.md'],
    settingsFormat: 'toml',
  },
  launch: {
    revision: 2,
    ownFlags: ['json', 'skip-git-repo-check'],
    offlineEnv,
    writableFolder: '/tmp',
    conflictIn,
    argumentsFor,
    configure,
    prepare,
    trySandbox,
  },
  drivers: { stdin: (prompts) => ({ input: prompts.slice(0, 1) }), resume, continuation },
  turns: { spellCall, spellAgent, waitForAgents, threadOf, isInjected },
  reader: {
    filesToRecord,
    read,
    readContext,
    normalise: (text) =>
      text
        .replace(/\b(Chunk ID: |"chunk_id":")[0-9a-f]+/g, '$1<id>')
        .replace(/\b(Wall time:? |"wall_time_seconds":)[\d.e-]+/g, '$1<time>')
        .replace(/(<current_date>)[\d-]+/g, '$1<date>')
        .replace(/(<timezone>)[^<]+/g, '$1<zone>'),
  },
  transcripts,
  loadInspector: async () => (await import('./inspect/index.js')).inspector,
  routes,
};
