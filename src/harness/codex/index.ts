import type { Harness } from '../harness.js';
import { spellAgent, waitForAgents } from './agents.js';
import { protocol } from './code-mode.js';
import { configure, offlineEnv, prepare } from './config.js';
import { readContext } from './context.js';
import { continuation } from './continuation.js';
import { filesToRecord } from './files.js';
import { inspector } from './inspector.js';
import { argumentsFor, conflictIn, programs, resume } from './launch.js';
import { read } from './read.js';
import { remedies } from './remedies.js';
import { routes } from './routes/index.js';
import { trySandbox } from './sandbox.js';
import { starter } from './starter.js';
import { spellCall } from './steps.js';
import { isInjected, threadOf } from './threads.js';
import { transcripts } from './transcripts.js';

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
  inspector,
  remedies,
  routes,
  starter,
};
