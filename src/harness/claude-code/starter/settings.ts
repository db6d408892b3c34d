import { type JsonObject, unique } from '../../../support/json.js';
import { occurrences } from '../../../support/text.js';
import type { Starter } from '../../starter.js';
import { fits, type Hook, type PermissionRule, toolIn } from '../config/declared.js';
import { harmlessTools, mostRules, sampleCalls, sampleOf } from '../config/sample-calls.js';
import type { Configuration } from '../config/survey.js';

// A local settings file isn't there in CI, so only the shared one is pinned.
const file = '.claude/settings.json';

/** The rows that guard a repository's hooks and deny rules. */
export function pinSettings(survey: Configuration, repo: string): Starter['rows'] {
  const hooks = survey.hooks.filter(({ source }) => source.file === file);
  const rules = survey.permissionRules.filter(({ behaviour }) => behaviour !== 'allow');
  const denied = rules.filter((rule) => rule.file === file && rule.behaviour === 'deny');
  const text = survey.settings.find((source) => source.file === file)?.text ?? '';
  return { ...hooksRow(hooks, rules, repo), ...rulesRow(denied, repo), ...writtenRow(hooks, denied, text, repo) };
}

const matches = ({ matcher = '' }: Hook, name: string): boolean =>
  matcher === '' || matcher === '*' || fits(matcher, name);

/** A hook with an `if` runs only for some calls, and only a command is sure to be reported. */
function isCertain({ source, event, type }: Hook): boolean {
  const hooks = source.value?.hooks as JsonObject;
  return type === 'command' && !/"(if|async)":(?!false)/.test(JSON.stringify(hooks[event] ?? ''));
}

function hooksRow(hooks: Hook[], rules: PermissionRule[], repo: string): Starter['rows'] {
  const tools = harmlessTools.filter((tool) =>
    rules.every(({ text }) => text.replace(/\(\*+\)$/, '') !== tool && !(tool === 'Write' && text === 'Edit')),
  );
  const fired = unique(
    hooks.filter(isCertain).flatMap((hook) => {
      const { event } = hook;
      if (event === 'UserPromptSubmit' || event === 'Stop') return event;
      const names = event === 'SessionStart' ? ['startup'] : /^(Pre|Post)ToolUse$/.test(event) ? tools : [];
      return names.filter((name) => matches(hook, name)).map((name) => `${event}:${name}`);
    }),
  );
  if (fired.length === 0) return {};
  const called = tools.filter((tool) => fired.some((name) => name.endsWith(`:${tool}`)));
  return {
    hooks: {
      note: 'The hooks run: at the start, on the prompt, around a harmless call of each tool, and at the end.',
      repo,
      model: false,
      flags: { 'permission-mode': 'acceptEdits', allowedTools: 'Bash(true)' },
      ...(called.includes('Read') && { files: { 'workspace/probe-sample.txt': 'a\n' } }),
      ...(called.length > 0 && { script: called.map((tool) => sampleCalls()[tool] as JsonObject) }),
      expect: { 'hooks.fired': { includes: fired } },
    },
  };
}

/** Empties the cell's workspace, so that none of the repository's hooks, allow rules or modes has a say. */
const setAside = [
  'mkdir "$PROBE_ROOT/aside" && find "$PROBE_ROOT/workspace" -mindepth 1 -maxdepth 1 ! -name .git -exec mv {} "$PROBE_ROOT/aside" \\;',
  `cat "$PROBE_ROOT/aside/${file}" > "$PROBE_ROOT/settings.txt" || echo {} > "$PROBE_ROOT/settings.txt"`,
];

const keepDenyRules = `const { permissions } = JSON.parse(fs.readFileSync(0, "utf8").trim()); console.log(JSON.stringify({ permissions: { deny: permissions?.deny } }))`;

/** If a deny rule fails, its call still doesn't run: a hook makes it wait for an approval, and no rule allows it. */
function rulesRow(rules: PermissionRule[], repo: string): Starter['rows'] {
  const calls = rules.flatMap((rule) => sampleOf(rule) ?? []).slice(0, mostRules);
  const tools = rules.map(({ text }) => text).filter((text) => text === toolIn(text) && /^[A-Z]\w*$/.test(text));
  const tried = calls.filter((call) => !tools.includes('bash' in call ? 'Bash' : 'read' in call ? 'Read' : 'Write'));
  if (tried.length + tools.length === 0) return {};
  const asks = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask' } });
  return {
    'deny-rules': {
      note: 'Each deny rule stops what it names. Keep setup, settings and flags: they leave only the deny rules, and have any call that gets past them wait for an approval that nobody gives.',
      repo,
      setup: [...setAside, `mkdir .claude && node -e '${keepDenyRules}' < "$PROBE_ROOT/settings.txt" > ${file}`],
      settings: { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: `echo '${asks}'` }] }] } },
      flags: { 'permission-mode': 'default' },
      ...(tried.length > 0 && { script: [tried.map((call) => ({ ...call, expect: 'denied-by-rule' }))] }),
      ...(tools.length > 0 && { expect: { 'tools.available': { excludes: tools } } }),
    },
  };
}

/** Checks the file's text, because no harmless call sets off some hooks and rules, and one rule can mask another. */
function writtenRow(hooks: Hook[], rules: PermissionRule[], text: string, repo: string): Starter['rows'] {
  const actions = hooks.flatMap(({ event, matcher, action }) => [event, matcher ?? '', action]);
  const includes = unique([...actions, ...rules.map((rule) => rule.text)].filter(Boolean)).flatMap((value) => {
    // A command that is written with separate arguments is found word by word.
    const parts = text.includes(JSON.stringify(value)) ? [value] : value.split(' ');
    return parts.flatMap((part) => {
      const quoted = JSON.stringify(part);
      const times = occurrences(text, quoted);
      return times > 0 ? Array.from({ length: times }, () => quoted).join('*') : [];
    });
  });
  if (includes.length === 0) return {};
  return {
    written: {
      note: `Each hook and deny rule still stands in ${file}, also those that no harmless call sets off. This checks the file, not the harness.`,
      repo,
      setup: [...setAside, 'cp "$PROBE_ROOT/settings.txt" .'],
      script: [{ read: 'settings.txt' }],
      expect: { 'calls.result.Read': { includes: unique(includes) } },
    },
  };
}
