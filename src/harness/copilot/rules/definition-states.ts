import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { stringsIn } from '../../../support/json.js';
import type { Trial } from '../../inspector.js';
import { aboutFile } from '../../shared/findings.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { notOffered, type StateAndReason } from '../../shared/prose/items.js';
import { isInHome } from '../../subject.js';
import type { DefinitionFile } from '../config/definitions.js';
import type { CopilotSurvey } from '../config/survey.js';
import { agentFault, isTemplate, skillFault } from './definition-faults.js';
import { loadedSkills, offeredAgents, refusedAgents } from './loaded.js';

type StateAndFinding = StateAndReason & { finding?: Finding };

/** What Copilot did with a skill, command or agent. If it was loaded, `name` is the one that the session uses. */
export interface DefinitionState extends StateAndFinding {
  definition: DefinitionFile;
  name: string;
}

/** Judges each file that is meant as a skill, command or agent. A file that links give several paths counts once. */
export function definitionStates(survey: CopilotSurvey, trial: Trial): DefinitionState[] {
  const states = [...skillStates(survey, trial), ...agentStates(survey, trial)];
  const isLoaded = ({ state }: DefinitionState) => state === 'offered' || state === 'on demand';
  return states.filter((own) => {
    const twins = states.filter(({ definition }) => definition.identity === own.definition.identity);
    return own === (twins.find(isLoaded) ?? twins[0]);
  });
}

function skillStates(survey: CopilotSurvey, trial: Trial): DefinitionState[] {
  const loaded = loadedSkills(survey, trial);
  const definitions = survey.definitions.filter(
    ({ kind, file }) => kind === 'command' || (kind === 'skill' && /\/SKILL\.md$/.test(file)),
  );
  const definitionOf = (file?: string) => {
    const identity = survey.skills.find((skill) => skill.file === file)?.identity;
    return definitions.find((one) => one.file === file) ?? definitions.find((one) => one.identity === identity);
  };
  const entries = loaded?.map((entry) => ({ ...entry, definition: definitionOf(entry.file) }));
  const stateOf = (definition: DefinitionFile): StateAndFinding & { name?: string } => {
    if (!entries || !trial.reading.skills) return { state: 'not checked' };
    const entry = entries.find((one) => one.definition === definition);
    if (!entry) {
      const winner = entries.find(({ name }) => name === definition.name.replaceAll(' ', '-'))?.definition;
      return (
        explainUnsearched(definition, definitions) ??
        explainDropped(definition, skillFault(definition, !winner), winner)
      );
    }
    const { name, isEnabled } = entry;
    const hiding = survey.settingsFiles.find(({ meant }) => stringsIn(meant?.disabledSkills).includes(name));
    if (!isEnabled) return { name, ...notOffered(`${hiding?.file ?? 'A setting'} turns it off.`) };
    if (readFrontMatter(definition.text).values['disable-model-invocation'] === true)
      return { name, state: 'on demand', reason: 'disable-model-invocation leaves it to the user.' };
    return { name, state: 'offered' };
  };
  return definitions.map((definition) => ({ definition, name: definition.name, ...stateOf(definition) }));
}

/** Explains a file that lies where Copilot's search doesn't go. */
function explainUnsearched({ kind, file, folder }: DefinitionFile, all: DefinitionFile[]): StateAndFinding | undefined {
  const below = file.slice(folder.length);
  if (kind === 'command')
    return below.lastIndexOf('/') > 0 ? notOffered(`Copilot reads no command in a folder below ${folder}.`) : undefined;
  if (below.includes('/.')) return notOffered('Copilot looks into no folder whose name starts with a dot.');
  const outer = all.find(
    (one) => one.kind === kind && one.file !== file && file.startsWith(`${path.posix.dirname(one.file)}/`),
  );
  if (!outer) return undefined;
  const absence = notOffered(`Copilot looks for no skill below ${outer.file}.`);
  if (path.posix.dirname(outer.file) !== folder) return absence;
  const finding: Finding = {
    ...aboutFile('misplaced', outer.file),
    message: `This file makes all of ${folder} one skill, so the model is offered none of the skills in it.`,
    evidence: `The session's skills lack ${file}.`,
    fix: `Move it into a folder of its own in ${folder}.`,
  };
  return { ...absence, finding };
}

function explainDropped(
  definition: DefinitionFile,
  fault: Finding | undefined,
  winner?: DefinitionFile,
): StateAndFinding {
  if (isTemplate(definition)) return notOffered('It is a template, with a blank for its name.');
  if (!winner || (fault && !isCopy(definition, winner))) return { ...notOffered(fault?.message), finding: fault };
  const { kind, file, name, text } = definition;
  const absence = notOffered(`${winner.file} has the same name, and wins.`);
  // A command often only calls the skill of its name, and a project may mean to replace a plugin's or a home's.
  if (isCopy(definition, winner) || kind !== winner.kind || definition.plugin) return absence;
  const finding: Finding = {
    code: 'shadowed',
    file,
    line: readFrontMatter(text).lineOf('name'),
    subject: name,
    message: `Another ${kind} is named ${name}, so the model never gets this one.`,
    evidence: `The session has ${name} from ${winner.file}.`,
    fix: 'Give one of them another name, or make one a link to the other.',
    ...(isInHome(file) !== isInHome(winner.file) && { severity: 'note' }),
  };
  return { ...absence, finding };
}

/** Whether two files are copies of one skill. A copy for another harness may have some lines of its own. */
function isCopy(one: DefinitionFile, other: DefinitionFile): boolean {
  const linesOf = ({ text }: DefinitionFile) =>
    text
      .replace(/^---.*?\n---/s, '')
      .split('\n')
      .map((line) =>
        line.toLowerCase().replace(/\b(claude( code)?|(github )?copilot|codex|github|agents?)\b|[^\p{L}\p{N}]/gu, ''),
      )
      .filter(Boolean);
  const [own, kept] = [linesOf(one), new Set(linesOf(other))];
  const [first, second] = [one, other].map(({ text }) => readFrontMatter(text).values.description);
  if (own.length < 3 && first !== second) return false;
  // A file that sends the model to the other file serves as a link.
  if (one.text.includes(other.file) || other.text.includes(one.file)) return true;
  return own.filter((line) => !kept.has(line)).length <= own.length / 2;
}

function agentStates(survey: CopilotSurvey, trial: Trial): DefinitionState[] {
  const refused = refusedAgents(survey, trial);
  const definitions = survey.definitions.filter(({ kind }) => kind === 'agent');
  const valuesOf = ({ text }: DefinitionFile) => readFrontMatter(text).values;
  const prefixOf = ({ plugin }: DefinitionFile) => (plugin ? `${plugin.split('@')[0]}:` : '');
  const stemOf = (one: DefinitionFile) =>
    prefixOf(one) +
    (one.file.slice(one.folder.length + 1) || path.posix.basename(one.file))
      .replace(/(\.agent)?\.md$/i, '')
      .replaceAll('/', '--');
  const namesOf = (one: DefinitionFile) => [prefixOf(one) + one.name, stemOf(one)];
  const offered = offeredAgents(trial).map(({ name, entry }) => {
    const fitting = definitions.filter((one) => namesOf(one).includes(name) && !refused.has(one.file));
    const described = fitting.find(
      (one) => entry.trim() === `- **${name}**: ${String(valuesOf(one).description).trim()}`,
    );
    return { name, definition: described ?? fitting[0] };
  });
  return definitions.flatMap((definition): DefinitionState | [] => {
    const { file, name, text } = definition;
    const entry = offered.find((one) => one.definition === definition);
    if (entry) return { definition, name: entry.name, state: 'offered' };
    const values = valuesOf(definition);
    const isMeant =
      /\.agent\.md$/i.test(file) ||
      ['name', 'tools', 'description'].some((key) => key in values) ||
      /^(#.*\s+)?You are /.test(text);
    if (!isMeant || /\/readme\.md$/i.test(file)) return [];
    const said = refused.get(file);
    if (said === undefined && (values['disable-model-invocation'] === true || values.infer === false))
      return { definition, name, state: 'on demand', reason: 'Its front matter leaves it to the user.' };
    const winner = offered.find(
      (one) => one.definition && namesOf(one.definition).some((other) => namesOf(definition).includes(other)),
    )?.definition;
    if (said === undefined && !winner) return { definition, name, state: 'not checked' };
    const fault = said === undefined ? undefined : agentFault(definition, said);
    return { definition, name, ...explainDropped(definition, fault, winner) };
  });
}
