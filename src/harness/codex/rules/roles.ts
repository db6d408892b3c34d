import path from 'node:path';
import { stringify } from 'smol-toml';
import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { stringsIn, unique } from '../../../support/json.js';
import { clip, listSome } from '../../../support/text.js';
import type { FinishedTrials, Rule, Trials } from '../../inspector.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import { inCell } from '../../subject.js';
import { blankSettings, inertRoleKey } from '../config/settings.js';
import { type CodexSurvey, filesOf } from '../config/survey.js';
import { renameKey } from '../config/toml-edits.js';
import { placeIn, syntaxAdvice } from '../config/toml-file.js';
import { sandboxesIn } from '../launch/sandbox.js';
import { standInGap } from './experiments.js';

/** An agent that Codex drops for one of its keys, or that doesn't get the sandbox which it names. */
export const roleRule: Rule<CodexSurvey> = {
  codes: ['not-loaded', 'setting-ignored'],
  experiments: (survey) => [...keysRows(survey), ...sandboxRows(survey)],
  check(survey, trials) {
    const dropped = survey.roles.flatMap(
      (role, index) => judgeKeys(role, index, trials) ?? judgeLoading(role, survey, trials) ?? [],
    );
    const sandboxed = rolesWithOwnSandbox(survey).filter(({ file }) =>
      dropped.every((finding) => finding.file !== file),
    );
    const unchecked = sandboxed.filter((role) => modeOfChild(trials, modeOf(role)) === undefined);
    const what = `The sandbox of ${listSome(filesOf(unchecked))}`;
    const why = hasProfile(survey) ? `${what}: the session's own is a permission profile.` : standInGap(what, trials);
    return {
      findings: [...dropped, ...sandboxed.flatMap((role) => judgeSandbox(role, trials) ?? [])],
      notChecked: unchecked.length > 0 ? [why] : [],
    };
  },
};

export const roleName = ({ file, value }: ConfigFile): string =>
  stringsIn(value?.name)[0] ?? path.posix.basename(file, '.toml');

const keysId = 'keys of the agents';
const standIn = (name: string) => ({ name, description: 'A stand-in.', developer_instructions: 'Reply.' });

/** The copy without programs has only an agent's prose, so its other keys are tried with blank texts. */
function keysRows({ roles }: CodexSurvey): Row[] {
  const files = roles.flatMap((role, index) => {
    if (Object.keys(role.value ?? {}).every((key) => inertRoleKey.test(key))) return [];
    const text = stringify({ ...blankSettings(role), ...standIn(`r${index}`) });
    return [[`workspace/.codex/agents/role-${index}.toml`, text]];
  });
  return files.length > 0 ? [makeStandInRow(keysId, Object.fromEntries(files))] : [];
}

const instructionKeys = /^(instructions?|(system_)?prompt|developer_instruction)$/;

function judgeKeys(role: ConfigFile, index: number, trials: Trials): Finding | undefined {
  const warning = trials.get(keysId)?.reading.warnings.find(({ file }) => file?.endsWith(`/role-${index}.toml`));
  const complaint = /\.toml: ((unknown (field|variant) `[^`]|invalid type|data did not match).*)/;
  const said = complaint.exec(warning?.said ?? '')?.[1];
  if (said === undefined) return undefined;
  const { value = {} } = role;
  const [, kind, word = ''] = /^unknown (\w+) `(.+?)`/.exec(said) ?? [];
  const lists = ['tools', 'skills', 'mcp_servers'].filter((name) => Array.isArray(value[name]));
  const key = kind === 'field' ? word : (Object.keys(value).find((name) => value[name] === word) ?? lists[0] ?? '');
  const isInstructions = instructionKeys.test(key) && !('developer_instructions' in value);
  return {
    code: 'not-loaded',
    ...placeIn(role, [key]),
    subject: roleName(role),
    message: `Codex drops the agent ${roleName(role)}${key && ` for its ${key}`}.`,
    evidence: `Of a stand-in with the same keys it said: ${clip(said, 200)}`,
    fix: isInstructions
      ? `Write developer_instructions in place of ${key}.`
      : `${kind === 'variant' ? 'Correct' : 'Remove'} ${key || 'the key that the evidence names'}. An agent takes the keys of config.toml.`,
    ...(key && { cause: key }),
    ...(isInstructions && { edits: renameKey(role, [key], 'developer_instructions') }),
  };
}

/** An agent that Codex said it ignores. */
function judgeLoading(
  role: ConfigFile,
  survey: CodexSurvey,
  { sessions: [{ trial }] }: FinishedTrials,
): Finding | undefined {
  const { file, value } = role;
  const inSession = `${trial.evidence.root}/${inCell(survey, file)}`;
  const { said = '', line = 1 } = trial.reading.warnings.find((warning) => warning.file === inSession) ?? {};
  if (!said.startsWith('Ignoring malformed agent role')) return undefined;
  const name = roleName(role);
  const found = { code: 'not-loaded', file, line, subject: name, message: `Codex drops the agent ${name}.` } as const;
  if (!value)
    return { ...found, evidence: 'Codex failed to parse a copy with the same fault.', fix: syntaxAdvice(role) };
  const evidence = `Codex said: ${said.replaceAll(inSession, file)}`;
  const missing = /must define (?:a )?(?:non-empty )?`?(\w+)/.exec(said)?.[1];
  if (!missing) return { ...found, evidence, fix: 'Correct what the evidence names.' };
  const key = missing === 'developer_instructions' && Object.keys(value).find((one) => instructionKeys.test(one));
  if (!key) return { ...found, evidence, fix: `Give it ${missing}.` };
  const fix = `Give it ${missing} in place of ${key}.`;
  return { ...found, ...placeIn(role, [key]), evidence, fix, edits: renameKey(role, [key], missing) };
}

/** Strictest first. */
const modes = ['read-only', 'workspace-write', 'danger-full-access'];
const modeOf = ({ value }: ConfigFile): string => modes.find((mode) => mode === value?.sandbox_mode) ?? '';
const sessionMode = ({ configs }: CodexSurvey): string => configs.map(modeOf).findLast(Boolean) ?? 'workspace-write';
const hasProfile = ({ configs }: CodexSurvey): boolean => configs.some(({ value }) => value?.default_permissions);

const rolesWithOwnSandbox = (survey: CodexSurvey): ConfigFile[] =>
  survey.roles.filter((role) => modeOf(role) !== '' && modeOf(role) !== sessionMode(survey));

const sandboxId = (mode: string): string => `an agent with the sandbox ${mode}`;

const sandboxRows = (survey: CodexSurvey): Row[] =>
  unique(hasProfile(survey) ? [] : rolesWithOwnSandbox(survey).map(modeOf)).map((mode) =>
    makeStandInRow(
      sandboxId(mode),
      { 'workspace/.codex/agents/tried.toml': stringify({ ...standIn('tried'), sandbox_mode: mode }) },
      { settings: { sandbox_mode: sessionMode(survey) }, script: [[{ agent: 'Reply.', type: 'tried' }]] },
    ),
  );

function modeOfChild(trials: Trials, mode: string): string | undefined {
  const child = trials.get(sandboxId(mode))?.evidence.requests.find(({ exchange }) => exchange.thread === 'child');
  return child && sandboxesIn(child).at(-1)?.mode;
}

function judgeSandbox(role: ConfigFile, trials: Trials): Finding | undefined {
  const written = modeOf(role);
  const got = modeOfChild(trials, written);
  if (got === undefined || got === written) return undefined;
  const isLooser = modes.indexOf(got) > modes.indexOf(written);
  return {
    code: 'setting-ignored',
    ...placeIn(role, ['sandbox_mode']),
    subject: 'sandbox_mode',
    message: `The agent ${roleName(role)} is not ${written}: it gets the session's sandbox, ${got}.`,
    evidence: `A stand-in agent with sandbox_mode = "${written}" was started, and Codex gave it ${got}.`,
    fix: `Start the session that uses it with --sandbox ${written}, or remove the key.`,
    severity: isLooser ? 'error' : 'warning',
    cause: `sandbox_mode ${written}`,
  };
}
