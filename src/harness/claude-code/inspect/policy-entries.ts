import { stringsIn, unique } from '../../../support/json.js';
import {
  hooksOf,
  type PolicyKey,
  permits,
  ranked,
  restricts,
  restrictsIfOff,
  ruleEntry,
  type StatedEntry,
  type StatedHook,
  serverEntry,
  settingEntries,
} from '../../shared/policy/entries.js';
import { filesOfHooks, scriptEntries, scriptsNamedIn } from '../../shared/policy/scripts.js';
import type { Subject } from '../../subject.js';
import { type PermissionRule, serverName } from '../config/declared.js';
import type { Definition } from '../config/definitions.js';
import { scriptOf } from '../config/scripts.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { inlineServersIn } from './definitions.js';

const modes = ranked({ plan: 2, dontAsk: 1, default: 0, manual: 0, acceptEdits: -1, auto: -2, bypassPermissions: -3 });

const settingKeys: PolicyKey[] = [
  [/^permissions\.defaultMode$/, 'mode', modes],
  [/^permissions\.additionalDirectories$/, 'setting', permits],
  [/^(permissions\.)?(disable(BypassPermissions|Auto)Mode|block\w+)$/, 'setting', restricts],
  [/^permissions\.(?!(deny|ask|allow)$)/, 'setting'],
  [/^sandbox\.(autoAllowBashIfSandboxed|allowUnsandboxedCommands)$/, 'sandbox', restrictsIfOff],
  [
    /^sandbox\.(enabled|failIfUnavailable|credentials\.(files|envVars)|\w+\.(den\w+|\w+Only|strict\w+))$/,
    'sandbox',
    restricts,
  ],
  [/^sandbox\.(excludedCommands|enableWeaker|ignoreViolations|(\w+\.)?(allow|disabled))/, 'sandbox', permits],
  [/^sandbox\./, 'sandbox'],
  [/^(disableAllHooks|enableAllProjectMcpServers|enabledMcpjsonServers|skip\w+Permission\w+)$/, 'setting', permits],
  [/^(disabledMcpjsonServers|deniedMcpServers|disableSkillShellExecution|blockedMarketplaces)$/, 'setting', restricts],
  [/^autoMode\.allow$/, 'setting', permits],
  [/^autoMode\.\w*deny$/, 'setting', restricts],
  [
    /^(env|autoMode|enabledPlugins|\w+KnownMarketplaces|allow\w+|agent|\w+(Helper|Refresh|Export))(\.|$)|^\w+\.command$/,
    'setting',
  ],
];

const frontMatterKeys: PolicyKey[] = [
  [/^permissionMode$/, 'mode', modes],
  [/^allowed-tools$/, 'setting', permits],
  [/^(disallowedTools|disallowed-tools)$/, 'setting', restricts],
  [/^(tools|mcpServers)(\.|$)/, 'setting'],
];

export function policyEntries(survey: ClaudeSurvey, subject: Subject, dropped: string[]): StatedEntry[] {
  const isKept = ({ file }: { file: string }) => !dropped.includes(file);
  const settings = survey.settings.filter(isKept);
  const declared = [...settings, ...survey.hookFiles.filter(isKept)].flatMap(({ file, value, lineOf, plugin }) =>
    hooksOf(value?.hooks, (keys) => ({ file, line: lineOf(['hooks', ...keys]) })).map((hook) => ({ ...hook, plugin })),
  );
  const ofDefinitions = survey.definitions.flatMap((definition) =>
    hooksOfDefinition(definition).map((hook) => ({ ...hook, plugin: definition.plugin })),
  );
  const hooks = [...declared, ...ofDefinitions];
  const started = survey.hooks.flatMap((hook) => scriptOf(subject, hook) ?? []);
  const scripts = [
    ...started.map(({ file }) => file),
    ...hooks.flatMap(({ command, plugin }) => scriptsNamedIn(subject, command, plugin ? [plugin.prefix] : [])),
    ...filesOfHooks(survey.files, /^(\.\.\/)*\.claude\/hooks\//),
  ];
  const startedDirectly = started.filter(({ isDirect }) => isDirect).map(({ file }) => file);
  return [
    ...survey.permissionRules.filter(isKept).map(permissionEntry),
    ...settings
      .flatMap(({ file, value, lineOf }) =>
        settingEntries(value, settingKeys, (keys) => ({ file, line: lineOf(keys) })),
      )
      .map((entry) => ({ ...entry, starts: startedBy(entry, survey) })),
    ...survey.definitions.flatMap(frontMatterEntries),
    ...hooks.flatMap(({ entries }) => entries),
    ...scriptEntries(subject, unique(scripts), startedDirectly),
    ...survey.servers.filter(isKept).map((server) => serverEntry(serverName(server), server.config, server)),
  ];
}

/** The helper that a setting names, or the servers of .mcp.json that it approves. */
function startedBy({ name, value }: StatedEntry, { servers }: ClaudeSurvey): StatedEntry['starts'] {
  if (/^\w+(Helper|Refresh|Export|\.command)$/.test(name)) return [{ kind: 'helper', name: `${name}: ${value}` }];
  const approvesAll = name === 'enableAllProjectMcpServers' && value === 'true';
  return servers
    .filter(({ file, source }) => !source.plugin && file.endsWith('.mcp.json'))
    .filter((server) => approvesAll || name === `enabledMcpjsonServers: ${server.name}`)
    .map((server) => ({ kind: 'server', name: server.name }));
}

const permissionEntry = (rule: PermissionRule): StatedEntry =>
  ruleEntry(rule.behaviour as 'deny' | 'ask' | 'allow', rule.text, rule, normalizeRule(rule.text));

/** Gives rules that mean the same one spelling: `Bash(ls:*)` is `Bash(ls *)`, `Bash(*)` is `Bash`, `Read(./a)` is `Read(a)`. */
const normalizeRule = (rule: string): string =>
  rule
    .replace(/^(Bash\(.*):\*\)$/s, '$1 *)')
    .replace(/^Bash\(\*\)$/, 'Bash')
    .replace(/^(Read|Edit)\(\.\//, '$1(');

const hooksOfDefinition = ({ file, values, lineOf }: Definition): StatedHook[] =>
  hooksOf(values.hooks, () => ({ file, line: lineOf('hooks') })).map(({ entries, command }) => ({
    entries: entries.map((entry) => ({
      ...entry,
      identity: `${file} ${entry.name}`,
      starts: [{ kind: 'hook', name: entry.name }],
    })),
    command,
  }));

/** What a skill, a command or an agent may do. Its lists of tools are taken apart, however their author joined them. */
function frontMatterEntries({ kind, names, file, values, lineOf }: Definition): StatedEntry[] {
  const lists = Object.entries(values)
    .filter(([key]) => /tools$/i.test(key))
    .map(([key, list]) => [key, stringsIn(list).flatMap((text) => text.match(/[\w*-]+(\([^)]*\))?/g) ?? [])]);
  const at = ([key]: (string | number)[]) => ({ file, line: lineOf(String(key)) });
  const entries = settingEntries({ ...values, ...Object.fromEntries(lists) }, frontMatterKeys, at);
  const owner = `${kind} ${names[0]}`;
  const servers = inlineServersIn(values).map((name) => ({ kind: 'server' as const, name }));
  return entries.map((entry) => ({
    ...entry,
    name: `${owner}, ${entry.name}`,
    identity: `${owner} ${entry.identity ?? entry.name}`,
    starts: entry.name.startsWith('mcpServers') ? servers : undefined,
  }));
}
