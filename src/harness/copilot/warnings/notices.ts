import path from 'node:path';
import { type Warning, type WarningCode, warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import type { JsonObject } from '../../../support/json.js';
import { clip } from '../../../support/text.js';
import { mapAt, stringsIn } from '../../config-file.js';
import { projectFolders } from './files.js';

/** The data of each event of a type. */
export const dataOf = (events: JsonObject[], wanted: string): JsonObject[] =>
  events.flatMap(({ type, data }) => (type === wanted ? [mapAt(data)] : []));

/** A warning in Copilot's words, after a sentence of probe's that says what they are about. */
export function quoting(code: WarningCode, about: string, words: string, place: Partial<Warning> = {}): Warning {
  const said = clip(words.replace(/\s+/g, ' '), 400);
  return { ...warning(code, `${about}: ${said.replace(/\.$/, '')}.`), said, ...place };
}

const droppedLines = [
  /Invalid hook configuration in (.+?\.json): (.+)/g,
  /Repository settings file '(.+?)' could not be loaded: (.+?)(?:"\})?$/gm,
  /Invalid workspace MCP config at (.+?\.json): (.+)/g,
  /Ignoring invalid MCP configuration file \{"config_path":"(.+?)","error":"(.+?)","/g,
];

/** The files that the log says were left out whole, each once. */
export function findDroppedFiles(log: string): Warning[] {
  const causes = new Map(
    droppedLines.flatMap((pattern) => [...log.matchAll(pattern)].map(([, file = '', said = '']) => [file, said])),
  );
  return [...causes].map(([file, said]) => {
    const line = Number(/ at line (\d+) column/.exec(said)?.[1]);
    return quoting('settings-dropped', `Copilot CLI ignores all of ${file}`, said, { file, ...(line > 0 && { line }) });
  });
}

/** What Copilot printed as warnings. The one about a model that it doesn't know comes of probe's own model id. */
export function findNotices(evidence: Evidence, events: JsonObject[]): Warning[] {
  const agents = dataOf(events, 'session.custom_agents_updated');
  const ofAgents = (key: string) => agents.flatMap((data) => stringsIn(data[key]));
  const aboutAgent = (code: WarningCode, text: string) => {
    const written = /^(.+?\.md): /.exec(text)?.[1];
    const file = written && path.resolve(projectFolders(evidence).at(-1) ?? '', written);
    return quoting(code, 'Copilot CLI said', text, file ? { file } : {});
  };
  return [
    ...dataOf(events, 'session.warning')
      .filter(({ warningType }) => !/^(unknown_token_count_multiplier|mcp)$/.test(String(warningType)))
      .map(({ message }) => quoting('harness-warning', 'Copilot CLI said', String(message))),
    ...ofAgents('errors').map((text) =>
      aboutAgent(/frontmatter/.test(text) ? 'front-matter-invalid' : 'harness-warning', text),
    ),
    ...ofAgents('warnings').map((text) => aboutAgent('harness-warning', text)),
  ];
}
