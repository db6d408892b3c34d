import { filterMap, type Json, leavesOf } from '../../../support/json.js';
import type { Program } from '../../inspector.js';
import { lineWith, readText } from '../../subject.js';
import { inertSettings, loadingSettings, namesProgram, switchVariable } from './consent.js';
import { commandOf, hooksOf, isOwn, serversOf } from './declared.js';
import { type JsonFile, manifestFile, type Survey, withSkillFolderPlugins } from './survey.js';

/** What runs once the user agrees. */
export function listPrograms(surveyed: Survey): Program[] {
  const survey = withSkillFolderPlugins(surveyed);
  return [
    ...hooksOf(survey).map(({ event, action, commandAt }) => ({
      kind: `${event} hook`,
      ...commandAt,
      command: action,
    })),
    ...serversOf(survey).map((server) => ({
      kind: 'MCP server',
      file: server.file,
      line: server.line,
      command: commandOf(server),
    })),
    ...survey.settings.filter(isOwn).flatMap(programsInSettings),
    ...otherPluginPrograms(survey),
    ...mainAgents(survey),
  ];
}

function programsInSettings({ file, value: settings = {}, lineOf }: JsonFile): Program[] {
  const others = filterMap(settings, (key) => key !== 'hooks' && !inertSettings.includes(key));
  return leavesOf(others).flatMap(({ path, value }) => {
    const [top, name = ''] = path;
    // A variable's value may be a secret, and this list is printed.
    if (top === 'env')
      return switchVariable.test(name) ? [] : { kind: 'variable', file, line: lineOf(path), command: name };
    if (!isProgram(path, value)) return [];
    return { kind: 'setting', file, line: lineOf(path), command: `${path.join('.')}: ${value}` };
  });
}

const isProgram = (path: string[], value: Json): boolean =>
  loadingSettings.includes(path[0] ?? '') || (typeof value === 'string' && namesProgram.test(path.at(-1) ?? ''));

function otherPluginPrograms({ subject, files, plugins }: Survey): Program[] {
  return plugins
    .flatMap(({ prefix, manifest }) => [
      ...['.lsp.json', 'monitors/monitors.json', 'settings.json']
        .map((name) => prefix + name)
        .filter((file) => files.includes(file)),
      ...(manifest.lspServers || manifest.monitors ? [prefix + manifestFile] : []),
    ])
    .map((file) => ({
      kind: 'plugin program',
      file,
      line: lineWith(readText(subject, file), '"command"'),
      command: 'what this file names',
    }));
}

/** The agents that a setting makes the main thread, so that their own hooks and servers run. */
function mainAgents({ definitions, settings }: Survey): Program[] {
  const chosen = settings.map(({ value }) => String(value?.agent));
  return definitions
    .filter(({ kind, values }) => kind === 'agent' && (values.hooks || values.mcpServers))
    .filter(({ names }) => names.some((name) => chosen.includes(name)))
    .map(({ file, lineOf }) => ({ kind: 'agent', file, line: lineOf('hooks'), command: 'its own hooks and servers' }));
}
