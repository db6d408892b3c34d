import type { KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { isMap, mapAt, unique } from '../../../../support/json.js';
import { listSome } from '../../../../support/text.js';
import { sentenceAbout } from '../../../guarding.js';
import type { FinishedTrials, Trial, Trials } from '../../../inspector.js';
import { asJson, textsAt, valueAt } from '../../../shared/config/saved-json.js';
import { toRuleResult } from '../../../shared/findings.js';
import type { NamedPlace } from '../../config/named.js';
import type { ClaudeSurvey, SettingsFile } from '../../config/survey.js';
import { definedSkillNames } from '../../inspect/definitions.js';
import { experiment, standInMarkdown } from '../../inspect/experiment.js';
import { keptSettings } from '../../inspect/in-force.js';
import { knownNameRows } from '../../inspect/known-names.js';
import { eventsOf, loadedAgents, requestedModel } from '../../inspect/observed.js';
import { noticesOf } from '../../warnings/notices.js';
import { modelAliases } from '../prose/agent-limits.js';
import { answersTo, type ClaudeRule, onlySlipOf } from '../rule.js';

/** A setting that names an output style, an agent, a model, a skill or a server which the session doesn't have. */
export const names: ClaudeRule = {
  codes: ['name-unknown'],
  experiments: (survey, done) => [...knownNameRows(survey, done), ...nameRows(survey, done)],
  check(survey, trials) {
    const finders = [unknownStyle, unknownAgent, unknownModel, unknownSkills, unknownServers];
    const { findings, notChecked } = toRuleResult(
      keptSettings(survey, trials)
        .filter(({ scope }) => scope !== 'policySettings')
        .flatMap((source) =>
          finders.flatMap((find) => find(source, survey, trials)).map((name) => toFindingOrDoubt(name, source)),
        ),
    );
    const heading = 'Names that the session lacks, and that a home, a plugin or an ignored file may supply';
    return { findings, notChecked: sentenceAbout(notChecked, (list) => `${heading}: ${list}.`) };
  },
};

interface UnknownName {
  noun: string;
  name: string;
  keys: KeyPath;
  known: string[];
  /** The name that was meant, if it is known in another way than by its spelling. */
  meant?: string;
  evidence: string;
  /** Whether something that probe doesn't see may supply the name. */
  mayBeElsewhere: boolean;
}

/** Gives a finding, or the setting's description if the name may be right. A slip of a known name is never right. */
function toFindingOrDoubt(unknown: UnknownName, { file, value, lineOf }: SettingsFile): Finding | string {
  const { noun, name, keys, known, evidence, meant = onlySlipOf(name, known) } = unknown;
  const [key] = keys;
  if (unknown.mayBeElsewhere && !meant) return `${key} "${name}" in ${file}`;
  const around = valueAt(value, keys.slice(0, 1));
  const isTaken = meant && (Array.isArray(around) ? around.includes(meant) : isMap(around) && meant in around);
  const edit =
    meant &&
    (isMap(around)
      ? { file, kind: 'move-key' as const, path: keys, to: [...keys.slice(0, -1), meant] }
      : { file, kind: 'set' as const, path: keys, value: meant });
  return {
    code: 'name-unknown',
    file,
    line: lineOf(keys),
    subject: `${key}: ${name}`,
    message: `${key} names "${name}", and there is no such ${noun}.`,
    evidence,
    fix:
      meant && !isTaken
        ? `Did you mean "${meant}"?`
        : `Remove the name, or add that ${noun} where everyone who uses this file has it.`,
    cause: String(key),
    ...(edit && !isTaken && { edits: [edit] }),
  };
}

/** A person's own file may name what only their home has, and any file what a plugin that wasn't loaded has. */
function mayBeElsewhere(name: string, place: NamedPlace, { scope }: SettingsFile, survey: ClaudeSurvey): boolean {
  const { home, absentPlugins, personalPlaces } = survey;
  const isPersonal = (scope === 'localSettings' && !home) || personalPlaces.includes(place);
  return isPersonal || absentPlugins.length > 0 || name.includes(':');
}

const hasStyle = (trial: Trial | undefined): boolean =>
  JSON.stringify(trial?.evidence.main[0] ?? '').includes('# Output Style: ');
/** These only serve the advice. */
const builtInStyles = ['Explanatory', 'Learning'];

/** The output style that the session was to have, if its request has none. */
function missingStyle({ sessions: [first] }: Trials): string | undefined {
  const name = first && eventsOf(first.trial).init?.output_style;
  return typeof name === 'string' && !/^(default|)$/i.test(name) && !hasStyle(first?.trial) ? name : undefined;
}

function unknownStyle(source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): UnknownName | UnknownName[] {
  const name = missingStyle(trials);
  if (!name || source.value?.outputStyle !== name || !hasStyle(trials.get('output style'))) return [];
  const styles = survey.outputStyles;
  // Something else in the session may keep out a style that is there.
  if (styles.some((style) => style.name === name) || hasStyle(trials.get('named style'))) return [];
  const known = unique([...styles.map((style) => style.name), ...builtInStyles]);
  return {
    noun: 'output style',
    name,
    keys: ['outputStyle'],
    known,
    meant: styles.find(({ file }) => `/${file}`.endsWith(`/${name.replace(/^\.\/|\.md$/g, '')}.md`))?.name,
    evidence: "The request has no output style. With a stand-in's name in the same key, it had that one.",
    mayBeElsewhere: mayBeElsewhere(name, '.claude/output-styles', source, survey),
  };
}

/** An agent that is written and doesn't load has a finding of its own. A plugin's answers to its bare name too. */
function doubtedAgent({ value }: SettingsFile, { definitions }: ClaudeSurvey, trials: Trials): string | undefined {
  const name = value?.agent;
  const written = definitions.flatMap((own) => (own.kind === 'agent' ? (own.plugin ? own.names : own.names[0]) : []));
  const isKnown = answersTo([...loadedAgents(trials), ...written], String(name));
  return typeof name === 'string' && name !== '' && !isKnown && trials.sessions.length > 0 ? name : undefined;
}

function unknownAgent(source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): UnknownName | UnknownName[] {
  const name = doubtedAgent(source, survey, trials);
  const trial = name ? trials.get(`agent ${name}`) : undefined;
  const [said] = (trial && noticesOf(trial.evidence).find(/agent ".*" not found/)[0]) ?? [];
  if (!name || !said) return [];
  return {
    noun: 'agent',
    name,
    keys: ['agent'],
    known: loadedAgents(trials),
    meant: survey.definitions.find(({ kind, names: own }) => kind === 'agent' && own.includes(name))?.names[0],
    evidence: `With stand-ins for the session's agents, Claude Code said: ${said}.`,
    mayBeElsewhere: mayBeElsewhere(name, '.claude/agents', source, survey),
  };
}

/** A provider or a gateway may take any id, so only a slip of an alias is a finding. */
function unknownModel({ value }: SettingsFile, _survey: ClaudeSurvey, { sessions }: Trials): UnknownName[] {
  const [name, known] = [String(value?.model), modelAliases.filter((alias) => alias !== 'inherit')];
  if (!onlySlipOf(name, known) || !sessions.some(({ trial }) => requestedModel(trial, name))) return [];
  const evidence = `The session asked the API for the model "${name}".`;
  return [{ noun: 'model', name, keys: ['model'], known, evidence, mayBeElsewhere: false }];
}

function doubtedSkills({ value }: SettingsFile, survey: ClaudeSurvey): string[] {
  const own = definedSkillNames(survey);
  return Object.keys(mapAt(value?.skillOverrides)).filter((name) => !own.includes(name));
}

/** People also turn off skills that come with a login or with another release, so only a slip is a finding. */
function unknownSkills(source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): UnknownName[] {
  const bare = trials.get('bundled skills');
  if (!bare) return [];
  const bundled = eventsOf(bare).inventory.names;
  return doubtedSkills(source, survey)
    .filter((name) => !bundled.includes(name))
    .map((name) => ({
      noun: 'skill',
      name,
      keys: ['skillOverrides', name],
      known: [...definedSkillNames(survey), ...bundled],
      evidence: 'No file defines it, and a session with nothing turned off has no skill of that name.',
      mayBeElsewhere: true,
    }));
}

/** Checks the lists of .mcp.json servers. The user's own lists serve all their projects, so they are left alone. */
function unknownServers(source: SettingsFile, survey: ClaudeSurvey): UnknownName[] {
  const isUnread = survey.serverFiles.some(({ value, plugin }) => !plugin && !isMap(value?.mcpServers));
  if (source.scope === 'userSettings' || isUnread || survey.misplaced.some(({ kind }) => kind === 'server')) return [];
  const known = survey.servers.filter(({ file }) => file !== survey.home?.state?.file).map(({ name }) => name);
  // Claude Code compares the names as they stand in a tool's name.
  const plain = (name: string) => name.replace(/[^\w-]/g, '_');
  return ['enabledMcpjsonServers', 'disabledMcpjsonServers']
    .flatMap((key) => textsAt(source.value, [key]))
    .filter(({ text }) => !known.some((other) => plain(other) === plain(text)))
    .map(({ keys, text: name }) => ({
      noun: '.mcp.json server',
      name,
      keys,
      known,
      evidence: known.length > 0 ? `The servers there are ${listSome(known, 8)}.` : 'No .mcp.json declares a server.',
      mayBeElsewhere: survey.personalPlaces.includes('.mcp.json') || name.includes(':'),
    }));
}

/** The experiments for the names that are in doubt. */
function nameRows(survey: ClaudeSurvey, done: Trials): Row[] {
  const settings = 'workspace/.claude/settings.json';
  const rows: Row[] = [];
  const outputStyle = missingStyle(done);
  if (outputStyle) {
    const sample = {
      [settings]: asJson({ outputStyle: 'probe-sample' }),
      'workspace/.claude/output-styles/probe-sample.md': { text: '---\nname: probe-sample\n---\nA sample.\n' },
    };
    rows.push(experiment('output style', { files: sample }));
    rows.push(experiment('named style', { files: { [settings]: asJson({ outputStyle }) } }));
  }
  for (const agent of survey.settings.flatMap((source) => doubtedAgent(source, survey, done) ?? [])) {
    const files: Row['files'] = { [settings]: asJson({ agent }) };
    for (const [index, name] of loadedAgents(done).entries())
      files[`workspace/.claude/agents/agent-${index}.md`] = standInMarkdown(JSON.stringify(name));
    rows.push(experiment(`agent ${agent}`, { trusted: true, files }));
  }
  if (survey.settings.some((source) => doubtedSkills(source, survey).length > 0))
    rows.push(experiment('bundled skills', {}));
  return rows;
}
