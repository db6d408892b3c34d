// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
import { blankRow, type Row } from '../../../../core/row.js';
import { isMap, type JsonObject, mapsIn, parseMap } from '../../../../support/json.js';
import { shellQuote } from '../../../../support/text.js';
import type { FinishedTrials, Trials } from '../../../inspector.js';
import { asJson } from '../../../shared/config/saved-json.js';
import { bashFeatures } from '../../../shared/hooks/syntax.js';
import type { Hook } from '../../config/declared.js';
import { manifestFile } from '../../config/places.js';
import { harmlessTools, sampleCalls, sampleFiles } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { experiment } from '../../inspect/experiment.js';
import { hookSkipTest } from '../../inspect/in-force.js';
import { sourcesOf } from '../../read/sources.js';

// One session shows how a release treats any hook. It holds nothing of the subject's, and several rules share it.

const id = 'hook stand-ins';
const events = [
  ...['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'],
  ...['SubagentStart', 'SubagentStop', 'Stop'],
];

const command = (text: string, more?: JsonObject): JsonObject => ({ type: 'command', command: text, ...more });
/** A skill's folder may be filled into the text, as it is in a skill's body, without being a variable. */
const listVariables = (source: string) =>
  command(
    `echo ${source} $(env | sed -n 's/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p') $(test -n "\${CLAUDE_SKILL_DIR}" && echo CLAUDE_SKILL_DIR)`,
  );
const tryFeatures = Object.values(bashFeatures)
  .map((line, index) => `(eval ${shellQuote(line)}) >/dev/null 2>&1 && printf ' ${index}'`)
  .join('; ');
const shellTrial = `printf %s "$0"; ${tryFeatures}; :`;

const onEveryEvent = [
  listVariables('settings'),
  command('echo if', { if: 'Bash(true)' }),
  command("printf 'input '; cat"),
];
/** What a stand-in prints as plain text, to be looked for in the requests. */
export const plainText = (event: string): string => `plain-text-of-${event}`;

/** Answers that guards print at the top level, and that a release may not take. The refusals come first. */
export const doubtedAnswers: [string, string | boolean][] = [
  ['decision', 'deny'],
  ['decision', 'reject'],
  ['permissionDecision', 'deny'],
  ['permission', 'deny'],
  ['action', 'block'],
  ['action', 'deny'],
  ['block', true],
  ['blocked', true],
  ['allow', false],
  ['decision', 'allow'],
];

function standInHooks(): JsonObject {
  const groups: Record<string, JsonObject[]> = Object.fromEntries(
    events.map((event) => [event, [{ hooks: [...onEveryEvent, command(`echo ${plainText(event)}`)] }]]),
  );
  groups.SessionStart?.push({
    hooks: [
      command(`printf 'shell '; ${shellTrial}`),
      command(`printf 'shell-bash '; ${shellTrial}`, { shell: 'bash' }),
      command(`printf 'sh '; sh -c ${shellQuote(shellTrial)}`),
      command('sleep 0.2; echo seconds', { timeout: 60 }),
      command("echo templates '{{tool_name}}' '{file}'"),
      command('echo', { args: ['args', '$CLAUDE_PROJECT_DIR'] }),
    ],
  });
  groups.PreToolUse?.push({ matcher: 'Bash', hooks: [command('echo status-one; exit 1')] });
  groups.PreToolUse?.push({ matcher: 'Bash', if: 'Bash(false)', hooks: [command('echo outer-if')] });
  groups.PreToolUse?.push({
    matcher: 'Bash',
    hooks: doubtedAnswers.map(([key, value]) => command(`echo '${JSON.stringify({ [key]: value })}'`)),
  });
  groups.PreToolUse?.push({ matcher: 'Read|Write|Edit', hooks: [command('exit 2')] });
  groups.PostToolUse?.push({ matcher: 'Bash', hooks: [command('echo called')] });
  for (const event of ['SubagentStart', 'SubagentStop'])
    groups[event]?.push(
      ...['stand-in:helper', 'helper', 'no-such-agent'].map((matcher) => ({
        matcher,
        hooks: [command(`echo agent-${matcher}`)],
      })),
    );
  return groups;
}

const inFrontMatter = (name: string, hooks?: JsonObject) => ({
  text: `---\nname: ${name}\ndescription: A stand-in.\n${hooks ? `hooks: ${JSON.stringify(hooks)}\n` : ''}---\nAnswer.\n`,
});

const input = [
  { type: 'control_request', request_id: 'hooks', request: { subtype: 'get_hooks_listing' } },
  { type: 'user', message: { role: 'user', content: blankRow.prompt.join() } },
];

/** The row, if a rule has something to ask it. */
export function standInRows(isNeeded: boolean): Row[] {
  if (!isNeeded) return [];
  const ofPlugin = [
    listVariables('plugin'),
    command('set -- ${CLAUDE_PLUGIN_ROOT}; echo words $#'),
    command("echo quoted '${CLAUDE_PLUGIN_ROOT}'"),
  ];
  return [
    experiment(id, {
      trusted: true,
      args: ['--input-format', 'stream-json'],
      prompt: [input.map((line) => `${JSON.stringify(line)}\n`).join('')],
      flags: { allowedTools: 'Skill,Bash(true)' },
      settings: { hooks: standInHooks() },
      plugins: ['$PROBE_ROOT/a plugin'],
      files: {
        ...sampleFiles(),
        [`a plugin/${manifestFile}`]: asJson({ name: 'stand-in' }),
        'a plugin/hooks/hooks.json': asJson({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: ofPlugin }] } }),
        'a plugin/agents/helper.md': inFrontMatter('helper'),
        'workspace/.claude/skills/probe-sample/SKILL.md': inFrontMatter('probe-sample', {
          PreToolUse: [{ matcher: 'Bash', hooks: [listVariables('skill')] }],
        }),
      },
      script: [
        [{ skill: 'probe-sample' }],
        harmlessTools.flatMap((tool) => sampleCalls()[tool] ?? []),
        [{ agent: 'Answer.', type: 'stand-in:helper' }],
      ],
    }),
  ];
}

export interface StandIns {
  /** The words that the stand-in with this mark printed after it. `undefined` if it didn't run, on that event or on any. */
  printed(mark: string, event?: string): string[] | undefined;
  /** Whether Claude Code took the run of the stand-in with this mark for an error. */
  failed(mark: string): boolean;
  /** Whether a request had this text. */
  wasSent(text: string): boolean;
  /** The JSON that the stand-ins got, on each event and for each tool. */
  inputs: JsonObject[];
  /** The events that the release says take no matcher. */
  withoutMatcher: string[];
}

/** `undefined` if the release showed no stand-in on a call. */
export function readStandIns(trials: Trials): StandIns | undefined {
  const trial = trials.get(id);
  const all = trial ? sourcesOf(trial.evidence).events.all : [];
  const runs = all
    .filter(({ subtype }) => subtype === 'hook_response')
    .map(({ hook_name, stdout, outcome }) => ({
      outcome,
      on: String(hook_name).split(':')[0],
      words: String(stdout).trim().split(' '),
    }));
  const printed: StandIns['printed'] = (mark, event) =>
    runs.find(({ on, words }) => words[0] === mark && (event === undefined || on === event))?.words.slice(1);
  const outer = all.find(({ type }) => type === 'control_response')?.response;
  const catalogue = mapsIn(isMap(outer) && isMap(outer.response) ? outer.response.eventCatalog : []);
  const withoutMatcher = catalogue.filter((event) => event.supportsMatcher === false).map(({ name }) => String(name));
  const failed = (mark: string) => runs.some(({ words, outcome }) => words[0] === mark && outcome === 'error');
  const wasSent = (text: string) => JSON.stringify(trial?.evidence.exchanges.map(({ body }) => body)).includes(text);
  const inputs = mapsIn(runs.map(({ words: [mark, ...rest] }) => mark === 'input' && parseMap(rest.join(' '))));
  return printed('settings', 'PreToolUse') && { printed, failed, wasSent, inputs, withoutMatcher };
}

export const everyHook = ({ hookCode }: ClaudeSurvey): Hook[] => [...hookCode.keys()];

/** The hooks that Claude Code took, those in front matter too. */
export function hooksInForce(survey: ClaudeSurvey, trials: FinishedTrials): Hook[] {
  const whySkipped = hookSkipTest(survey, trials);
  return everyHook(survey).filter((hook) => !whySkipped(hook));
}
