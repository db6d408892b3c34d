import path from 'node:path';
import { pluginPath, type Row, rootVariable } from '../../../core/row.js';
import { isInside } from '../../../support/files.js';
import type { Release } from '../../harness.js';
import { flagArguments, ownArguments } from '../../shared/session/flags.js';
import { copilotHome } from '../config/files.js';

/** On Linux, npm installs the package that fits the machine's C library. */
function programs(nodeModules: string): string[] {
  const { platform, arch } = process;
  const systems = platform === 'linux' ? ['linux', 'linuxmusl'] : [platform];
  return systems.map((system) => path.join(nodeModules, `@github/copilot-${system}-${arch}`, 'copilot'));
}

export const offlineEnv = {
  COPILOT_OFFLINE: 'true',
  COPILOT_AUTO_UPDATE: 'false',
  // A proxy that a row names is for the row's commands, and must not get the requests to probe's server.
  NO_PROXY: '127.0.0.1',
  no_proxy: '127.0.0.1',
};

export const unpackedEnv = (folder: string): Record<string, string> => ({ COPILOT_PKG_CACHE_HOME: folder });

export const release: Release = {
  package: '@github/copilot',
  binary: 'copilot',
  oldest: '1.0.78',
  programs,
  versionArguments: ['--binary-version'],
  unpacking: { args: ['--version'], envFor: unpackedEnv },
};

/** Every supported release knows this model, and so takes its limits and its prompt from the catalogue. */
export const usualModel = 'claude-haiku-4.5';

export const modelId = (model: string): string => (model === 'haiku' ? usualModel : model);

export const argumentsFor = (row: Row): string[] => [
  ...['--output-format', 'json'],
  ...flagArguments({ model: row.model ? modelId(row.model) : false }),
  // An empty list would leave every tool in, so it gets a name that no tool has.
  ...(row.tools ? [`--available-tools=${row.tools.join(',') || 'none'}`] : []),
  ...flagArguments({ 'plugin-dir': row.plugins.map(pluginPath) }),
  ...ownArguments(row),
];

/** With these flags and variables, Copilot would call something other than probe's server. */
const leavingFlag = /^--(remote|remote-export|share-gist|connect|environment-host|mcp-github-auth)(?==|$)/;
const leavingVariable =
  /^(COPILOT_(OFFLINE|AUTO_UPDATE|PROVIDERS_CONFIG|PROVIDER_(BASE_URL|TYPE|TRANSPORT|GHES_HOST))|OTEL_EXPORTER_OTLP_\w*ENDPOINT)$/;

export function conflictIn(row: Row): string | undefined {
  const args = ownArguments(row);
  const has = (flag: RegExp) => args.some((arg) => flag.test(arg));
  if (row.settings.skillOverrides !== undefined)
    return 'Copilot CLI has no skillOverrides. Write settings: {disabledSkills: [NAME]} in its place, or move it under `for` to the harness that has it.';
  const fixed: Record<string, string> = { ...offlineEnv, COPILOT_PROVIDER_TYPE: 'anthropic' };
  const variable = Object.keys(row.env).find((name) => leavingVariable.test(name) && row.env[name] !== fixed[name]);
  const leaving = variable ?? args.find((arg) => leavingFlag.test(arg));
  if (leaving) return `With ${leaving}, Copilot CLI would call something other than probe's server. Leave it out.`;
  if (has(/^-C/)) return "probe chooses Copilot CLI's working folder. Write cwd in place of -C.";
  if (has(/^(-[pi]$|--(prompt|interactive|acp)(=|$))/))
    return 'probe gives Copilot CLI its prompts on stdin. Write prompt in place of the flag.';
  if (has(/^--config-dir(=|$)/))
    return "probe writes Copilot CLI's settings into its home. Set COPILOT_HOME in place of --config-dir.";
  if (row.tools && has(/^--available-tools(=|$)/))
    return 'tools is passed as --available-tools, and the row has that flag too. Keep one of them.';
  if (row.instructions.length > 0 && has(/^--no-custom-instructions$/))
    return 'Copilot CLI gets instructions as an instruction file, and --no-custom-instructions would drop it. Keep one of them.';
  if (!isInside(rootVariable, path.normalize(copilotHome(row, rootVariable))))
    return `probe writes Copilot CLI's settings into its home. Set COPILOT_HOME or HOME to a folder under ${rootVariable}.`;
  return undefined;
}
