import type { Exchange } from '../../../core/recording.js';
import type { Row } from '../../../core/row.js';
import type { CellFiles } from '../../harness.js';
import { agentFiles } from '../routes/agents.js';
import { transcriptFiles } from '../terminal/transcript.js';
import { configFiles } from '../warnings/index.js';
import { memoryFiles } from './memory.js';
import { skillFiles } from './skill-files.js';

export const filesToRecord = (row: Row, files: CellFiles, exchanges: Exchange[]): string[] => [
  ...skillFiles(files),
  ...memoryFiles(files, exchanges),
  ...configFiles(row, files),
  ...agentFiles(row, files.root),
  ...(row.interactive ? transcriptFiles(row, files.root) : []),
];
