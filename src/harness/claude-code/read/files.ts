import type { Exchange } from '../../../core/recording.js';
import type { Row } from '../../../core/row.js';
import { isInside, listSources } from '../../../support/files.js';
import type { CellFiles } from '../../harness.js';
import { mcpFiles, settingsFiles } from '../config/settings-files.js';
import { flagFile } from '../config/settings-layers.js';
import { agentFiles } from '../routes/agents.js';
import { transcriptFiles } from '../terminal/transcript.js';
import { memoryFiles } from './memory.js';
import { isSkillFile } from './skill-files.js';

export function filesToRecord(row: Row, { root }: CellFiles, exchanges: Exchange[]): string[] {
  const named = flagFile(row, root);
  const sources = listSources(root);
  return [
    ...sources.filter((file) => isSkillFile(file, root)),
    ...memoryFiles(sources, root, exchanges),
    ...settingsFiles(row, root),
    ...mcpFiles(row, root),
    ...(named && isInside(root, named) ? [named] : []),
    ...agentFiles(row, root),
    ...(row.interactive ? transcriptFiles(row, root) : []),
  ];
}
