import { digestOf, unique } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import {
  hooksOf,
  type PolicyKey,
  permits,
  permitsIfOff,
  ranked,
  restricts,
  ruleEntry,
  type StatedEntry,
  serverEntries,
  settingEntries,
} from '../../shared/policy/entries.js';
import { filesOfHooks, scriptEntries, scriptsNamedIn } from '../../shared/policy/scripts.js';
import type { Subject } from '../../subject.js';
import { type Declaration, declaredUnder, loadedHooks, loadedServers } from '../config/plugin-programs.js';
import { countCalls, prefixRulesIn, ruleLineOf } from '../config/prefix-rules.js';
import type { CodexSurvey } from '../config/survey.js';
import { placeIn } from '../config/toml-file.js';

const settingKeys: PolicyKey[] = [
  [/^sandbox_mode$/, 'sandbox', ranked({ 'read-only': 1, 'workspace-write': 0, 'danger-full-access': -1 })],
  [/^approval_policy$/, 'mode', ranked({ untrusted: 1, 'on-request': 0, 'on-failure': -1, never: -2 })],
  [/^approvals_reviewer$/, 'mode', (value) => (value === 'user' ? 0 : -1)],
  [/^approval_policy\./, 'mode'],
  [/^sandbox_workspace_write\.exclude_/, 'sandbox', restricts],
  [/^sandbox_workspace_write\.|^permissions\..+\.network\.enabled$/, 'sandbox', permits],
  [/^permissions\./, 'sandbox', ranked({ deny: 2, none: 2, write: -1, allow: -1 })],
  [/^default_permissions$/, 'sandbox', ranked({ ':read-only': 1, ':workspace': 0, ':danger-full-access': -1 })],
  [/^features\.(codex_)?hooks$/, 'setting', permitsIfOff],
  [/^web_search$/, 'setting', ranked({ disabled: 1, cached: 0, live: -1 })],
  [/^shell_environment_policy\.exclude$/, 'setting', restricts],
  [/^(shell_environment_policy|allow_login_shell|plugins|projects|hooks\.state|apps)(\.|$)/, 'setting'],
];

const decisions = new Map<string, 'deny' | 'ask' | 'allow'>([
  ['forbidden', 'deny'],
  ['prompt', 'ask'],
  ['allow', 'allow'],
]);

const interpreter = /(^|[\s/])((ba|z|da)?sh|node|python[\d.]*|uv|bun|deno|npx|tsx|ruby|perl|source|\.)\s/;

export function policyEntries(survey: CodexSurvey, subject: Subject, dropped: string[]): StatedEntry[] {
  const inForce = (sources: ConfigFile[]) => sources.filter(({ file }) => !dropped.includes(file));
  const configs = inForce(survey.configs);
  const holds = ({ source }: Declaration) => !dropped.includes(source.file);
  const hooksIn = (declarations: Declaration[], folders: string[]) =>
    declarations
      .filter(holds)
      .flatMap(({ source, keys, value }) =>
        hooksOf(value, (inner) => placeIn(source, [...keys, ...inner])).map((hook) => ({ ...hook, folders })),
      );
  const ownHooks = [...configs, ...survey.hookFiles].map((source) => declaredUnder(source, 'hooks'));
  const hooks = [
    ...hooksIn(ownHooks, []),
    ...survey.plugins.flatMap((plugin) => hooksIn(loadedHooks(plugin), [plugin.folder])),
  ];
  const servers = [
    ...configs.map((config) => declaredUnder(config, 'mcp_servers')),
    ...survey.plugins.flatMap(loadedServers),
  ];
  const namedBy = (some: typeof hooks) =>
    some.flatMap(({ command, folders }) => scriptsNamedIn(subject, command, folders));
  const started = namedBy(hooks.filter(({ command }) => !interpreter.test(command)));
  const scripts = [...namedBy(hooks), ...filesOfHooks(survey.files, /^(\.\.\/)*\.codex\/hooks\//)];
  const settingsIn = (source: ConfigFile) => settingEntries(source.value, settingKeys, (keys) => placeIn(source, keys));
  return [
    ...inForce(survey.ruleFiles).flatMap(ruleEntries),
    ...configs.flatMap(settingsIn),
    ...inForce(survey.roles).flatMap((role) =>
      settingsIn(role).map((entry) => ({ ...entry, identity: `${role.file} ${entry.identity ?? entry.name}` })),
    ),
    ...hooks.flatMap(({ entries }) => entries),
    ...scriptEntries(subject, unique(scripts), started),
    ...servers
      .filter(holds)
      .flatMap(({ source, keys, value }) => serverEntries(value, (name) => placeIn(source, [...keys, name]))),
  ];
}

/** A rules file is a program. Where it does more than state rules, its whole code is an entry too. */
function ruleEntries({ file, text }: ConfigFile): StatedEntry[] {
  const rules = prefixRulesIn(text, file);
  const stated = rules.flatMap(({ prefix, decision, keys }) => {
    const kind = decisions.get(decision);
    const at = { file, line: ruleLineOf(text, { keys }) };
    const words = prefix.map((word) => (/\s/.test(word) ? JSON.stringify(word) : word));
    return kind ? ruleEntry(kind, words.join(' '), at) : [];
  });
  const tokens = text.match(/#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|\S/g) ?? [];
  const words = tokens.filter((word) => !/^[#,]/.test(word));
  const calls = words.filter((word) => word === '(').length;
  if (calls === countCalls(rules) && !words.includes('if')) return stated;
  const value = `computed rules, digest ${digestOf(words).slice(0, 8)}`;
  return [...stated, { kind: 'script', name: file, value, file, line: 1 }];
}
