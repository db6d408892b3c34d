// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.

import type { Row } from '../../../../core/row.js';
import { type JsonObject, mapsIn, parseMap } from '../../../../support/json.js';
import { shellQuote } from '../../../../support/text.js';
import type { Trials } from '../../../inspector.js';
import { asJson } from '../../../shared/config/saved-json.js';
import { bashFeatures } from '../../../shared/hooks/syntax.js';
import { manifestFile } from '../../config/places.js';
import { harmlessTools, sampleCalls, sampleFiles } from '../../config/sample-calls.js';
import {
  commandHook,
  controlRequest,
  experiment,
  standInMarkdown,
  streamInput,
  userMessage,
} from '../../inspect/experiment.js';
import { controlAnswerIn, hookResponsesIn } from '../../inspect/observed.js';

// One session shows how a release treats any hook. It holds nothing of the subject's, and several rules share it. Each
// stand-in prints a mark as its first word.

const id = 'hook stand-ins';
const events = [
  ...['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'],
  ...['SubagentStart', 'SubagentStop', 'Stop'],
];

/** A skill's folder may be filled into the text, as it is in a skill's body, without being a variable. */
const listVariables = (source: string) =>
  commandHook(
    `echo ${source} $(env | sed -n 's/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p') $(test -n "\${CLAUDE_SKILL_DIR}" && echo CLAUDE_SKILL_DIR)`,
  );
const tryFeatures = Object.values(bashFeatures)
  .map((line, index) => `(eval ${shellQuote(line)}) >/dev/null 2>&1 && printf ' ${index}'`)
  .join('; ');
const describeShell = `printf %s "$0"; ${tryFeatures}; :`;

const onEveryEvent = [
  listVariables('settings'),
  commandHook('echo if', { if: 'Bash(true)' }),
  commandHook("printf 'input '; cat"),
];
/** What a stand-in prints as plain text, to be looked for in the requests. */
export const plainText = (event: string): string => `plain-text-of-${event}`;

export const errorText = (event: string): string => `error-text-of-${event}`;
/** What two stand-ins print before they block a call. */
export const reasons = { onOutput: 'reason-on-output', onError: 'reason-on-error' };
/** The model is told a blocking hook's command, so a text that is looked for must not stand in the command whole. */
const printsInHalves = (text: string): string => `printf %s%s ${text.replace('-', ' -')}`;

/** Top-level answers that guards print and that a release may ignore. The refusals come first. */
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
    events.map((event) => [
      event,
      [{ hooks: [...onEveryEvent, commandHook(`echo ${plainText(event)}; ${printsInHalves(errorText(event))} >&2`)] }],
    ]),
  );
  groups.SessionStart?.push({
    hooks: [
      commandHook(`printf 'shell '; ${describeShell}`),
      commandHook(`printf 'shell-bash '; ${describeShell}`, { shell: 'bash' }),
      commandHook(`printf 'sh '; sh -c ${shellQuote(describeShell)}`),
      commandHook('sleep 0.2; echo seconds', { timeout: 60 }),
      commandHook("echo templates '{{tool_name}}' '{file}'"),
      commandHook('echo', { args: ['args', '$CLAUDE_PROJECT_DIR'] }),
    ],
  });
  const answers = doubtedAnswers.map(([key, value]) => commandHook(`echo '${JSON.stringify({ [key]: value })}'`));
  groups.PreToolUse?.push(
    { matcher: 'Bash', hooks: [commandHook('echo status-one; exit 1')] },
    { matcher: 'Bash', if: 'Bash(false)', hooks: [commandHook('echo outer-if')] },
    { matcher: 'Bash', hooks: answers },
    { matcher: 'Read', hooks: [commandHook(`${printsInHalves(reasons.onOutput)}; exit 2`)] },
    { matcher: 'Write|Edit', hooks: [commandHook(`${printsInHalves(reasons.onError)} >&2; exit 2`)] },
  );
  groups.PostToolUse?.push({ matcher: 'Bash', hooks: [commandHook('echo called')] });
  for (const event of ['SubagentStart', 'SubagentStop'])
    for (const matcher of ['stand-in:helper', 'helper', 'no-such-agent'])
      groups[event]?.push({ matcher, hooks: [commandHook(`echo agent-${matcher}`)] });
  return groups;
}

export function standInRow(): Row {
  const ofPlugin = [
    listVariables('plugin'),
    commandHook('set -- ${CLAUDE_PLUGIN_ROOT}; echo words $#'),
    commandHook("echo quoted '${CLAUDE_PLUGIN_ROOT}'"),
  ];
  return experiment(id, {
    trusted: true,
    ...streamInput(controlRequest('hooks', 'get_hooks_listing'), userMessage),
    flags: { allowedTools: 'Skill,Bash(true)' },
    settings: { hooks: standInHooks() },
    plugins: ['$PROBE_ROOT/a plugin'],
    files: {
      ...sampleFiles(),
      [`a plugin/${manifestFile}`]: asJson({ name: 'stand-in' }),
      'a plugin/hooks/hooks.json': asJson({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: ofPlugin }] } }),
      'a plugin/agents/helper.md': standInMarkdown('helper'),
      'workspace/.claude/skills/probe-sample/SKILL.md': standInMarkdown('probe-sample', {
        PreToolUse: [{ matcher: 'Bash', hooks: [listVariables('skill')] }],
      }),
    },
    script: [
      [{ skill: 'probe-sample' }],
      harmlessTools.flatMap((tool) => sampleCalls()[tool] ?? []),
      [{ agent: 'Answer.', type: 'stand-in:helper' }],
    ],
  });
}

export interface HookStandIns {
  /** The words that a stand-in printed after its mark. `undefined` if it didn't run (on `event`, if one is given). */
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

/** Reads the stand-ins' session. `undefined` if the release showed no stand-in running on a call. */
export function readStandIns(trials: Trials): HookStandIns | undefined {
  const trial = trials.get(id);
  const runs = hookResponsesIn(trial).map(({ event, outcome, output }) => {
    const [mark, ...words] = output.split(' ');
    return { event, outcome, mark, words };
  });
  const catalogue = mapsIn(controlAnswerIn(trial).eventCatalog);
  const standIns: HookStandIns = {
    printed: (mark, event) => runs.find((run) => run.mark === mark && (!event || run.event === event))?.words,
    failed: (mark) => runs.some((run) => run.mark === mark && run.outcome === 'error'),
    wasSent: (text) => JSON.stringify(trial?.evidence.exchanges.map(({ body }) => body)).includes(text),
    inputs: mapsIn(runs.map(({ mark, words }) => mark === 'input' && parseMap(words.join(' ')))),
    withoutMatcher: catalogue.filter((event) => event.supportsMatcher === false).map(({ name }) => String(name)),
  };
  return standIns.printed('settings', 'PreToolUse') && standIns;
}
