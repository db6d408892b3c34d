import path from 'node:path';
import type { Setting } from '../../../core/guard.js';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { walk } from '../../../support/files.js';
import { isMap, parseMap } from '../../../support/json.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { configFolder, workingFolders } from '../config/settings-files.js';
import { flagValue } from '../config/settings-layers.js';
import { sourcesOf } from '../read/sources.js';

const builtIn = ['general-purpose', 'statusline-setup', 'Explore', 'Plan', 'Bash', 'claude', 'claude-code-guide'];

/** An agent that the configuration defines. `mode` is its `permissionMode`. */
export interface OwnAgent {
  name: string;
  mode?: Setting & { value: string };
}

/** The folders that hold agents, strongest first. */
const agentFolders = (row: Row, root: string): string[] =>
  [...workingFolders(row, root).map((folder) => path.join(folder, '.claude')), configFolder(row, root)].map((folder) =>
    path.join(folder, 'agents'),
  );

/** The agents' files to record. Only a row with `guards` needs them. */
export const agentFiles = (row: Row, root: string): string[] =>
  (Object.keys(row.guards).length > 0 ? agentFolders(row, root) : [])
    .flatMap((folder) => [...walk(folder)])
    .flatMap(([file]) => (file.endsWith('.md') ? file : []));

/** The agents that a session offers, without the built-in ones that nothing redefines. */
export function readOwnAgents(evidence: Evidence): OwnAgent[] {
  const defined = definedAgents(evidence);
  return (sourcesOf(evidence).events.agents ?? []).flatMap(
    (name) => defined.find((agent) => agent.name === name) ?? (builtIn.includes(name) ? [] : { name }),
  );
}

function definedAgents({ row, root, files }: Evidence): OwnAgent[] {
  const agent = (name: unknown, value: unknown, source: string, keys: string[]): OwnAgent => ({
    name: String(name),
    ...(typeof value === 'string' && { mode: { source, keys, text: `permissionMode: ${value}`, value } }),
  });
  const inFlag = Object.entries(parseMap(flagValue(row, '--agents') ?? '') ?? {}).map(([name, entry]) =>
    agent(name, isMap(entry) && entry.permissionMode, 'flags', ['agents', name, 'permissionMode']),
  );
  const inFiles = agentFolders(row, root)
    .flatMap((folder) => Object.entries(files).filter(([file]) => file.startsWith(`${folder}/`)))
    .map(([file, text]) => {
      const { name, permissionMode } = readFrontMatter((text ?? '').replace(/^\uFEFF/, '')).values;
      return agent(name, permissionMode, path.relative(root, file), ['permissionMode']);
    });
  return [...inFlag, ...inFiles];
}
