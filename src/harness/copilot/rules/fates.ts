import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import type { Trial } from '../../inspector.js';
import { stringsIn } from '../../shared/config/config-file.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { type Absence, notOffered } from '../../shared/prose/items.js';
import { isInHome } from '../../subject.js';
import type { Definition } from '../config/definitions.js';
import type { CopilotSurvey } from '../config/survey.js';
import { agentFault, isTemplate, skillFault } from './definition-faults.js';
import { loadedSkills, offeredAgents, refusedAgents } from './loaded.js';

/** What became of a skill, command or agent. Its `name` is the session's, if it was loaded. */
export interface Fate extends Absence {
  definition: Definition;
  name: string;
  finding?: Finding;
}

/** The files that are meant as skills, commands or agents. Of a file's several names, only one counts. */
export function fatesOf(survey: CopilotSurvey, trial: Trial): Fate[] {
  const fates = [...skillFates(survey, trial), ...agentFates(survey, trial)];
  const isLoaded = ({ state }: Fate) => state === 'offered' || state === 'on demand';
  return fates.filter((fate) => {
    const twins = fates.filter(({ definition }) => definition.identity === fate.definition.identity);
    return fate === (twins.find(isLoaded) ?? twins[0]);
  });
}

function skillFates(survey: CopilotSurvey, trial: Trial): Fate[] {
  const loaded = loadedSkills(survey, trial);
  const definitions = survey.definitions.filter(
    ({ kind, file }) => kind === 'command' || (kind === 'skill' && /\/SKILL\.md$/.test(file)),
  );
  const definitionOf = (file?: string) => {
    const identity = survey.skills.find((skill) => skill.file === file)?.identity;
    return definitions.find((one) => one.file === file) ?? definitions.find((one) => one.identity === identity);
  };
  const entries = loaded?.map((entry) => ({ ...entry, definition: definitionOf(entry.file) }));
  const fateOf = (definition: Definition): Omit<Fate, 'definition' | 'name'> & { name?: string } => {
    if (!entries || !trial.reading.skills) return { state: 'not checked' };
    const entry = entries.find((one) => one.definition === definition);
    if (!entry) {
      const winner = entries.find(({ name }) => name === definition.name.replaceAll(' ', '-'))?.definition;
      return passedOver(definition, definitions) ?? dropped(definition, skillFault(definition, !winner), winner);
    }
    const { name, isEnabled } = entry;
    const hiding = survey.settingsFiles.find(({ meant }) => stringsIn(meant?.disabledSkills).includes(name));
    if (!isEnabled) return { name, ...notOffered(`${hiding?.file ?? 'A setting'} turns it off.`) };
    if (readFrontMatter(definition.text).values['disable-model-invocation'] === true)
      return { name, state: 'on demand', reason: 'disable-model-invocation leaves it to the user.' };
    return { name, state: 'offered' };
  };
  return definitions.map((definition) => ({ definition, name: definition.name, ...fateOf(definition) }));
}

/** Where Copilot's search doesn't go. */
function passedOver(
  { kind, file, folder }: Definition,
  all: Definition[],
): (Absence & { finding?: Finding }) | undefined {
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
    ...{ code: 'misplaced', file: outer.file, line: 1, subject: '' },
    message: `This file makes all of ${folder} one skill, so the model is offered none of the skills in it.`,
    evidence: `The session's skills lack ${file}.`,
    fix: `Move it into a folder of its own in ${folder}.`,
  };
  return { ...absence, finding };
}

function dropped(
  definition: Definition,
  fault: Finding | undefined,
  winner?: Definition,
): Absence & { finding?: Finding } {
  if (isTemplate(definition)) return notOffered('It is a template, with a blank for its name.');
  if (!winner || (fault && !isCopy(definition, winner))) return { ...notOffered(fault?.message), finding: fault };
  const { kind, file, name, text } = definition;
  const absence = notOffered(`${winner.file} has the same name, and wins.`);
  // A command often only calls the skill of its name, and a project may mean to replace a plugin's or a home's.
  if (isCopy(definition, winner) || kind !== winner.kind || definition.plugin) return absence;
  const finding: Finding = {
    ...{ code: 'shadowed', file, line: readFrontMatter(text).lineOf('name'), subject: name },
    message: `Another ${kind} is named ${name}, so the model never gets this one.`,
    evidence: `The session has ${name} from ${winner.file}.`,
    fix: 'Give one of them another name, or make one a link to the other.',
    ...(isInHome(file) !== isInHome(winner.file) && { severity: 'note' }),
  };
  return { ...absence, finding };
}

/** A skill that is kept for several harnesses has some lines of its own for each. */
function isCopy(one: Definition, other: Definition): boolean {
  const linesOf = ({ text }: Definition) =>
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
  // A file that sends the model to the other is a stand-in for a link.
  if (one.text.includes(other.file) || other.text.includes(one.file)) return true;
  return own.filter((line) => !kept.has(line)).length <= own.length / 2;
}

function agentFates(survey: CopilotSurvey, trial: Trial): Fate[] {
  const refused = refusedAgents(survey, trial);
  const definitions = survey.definitions.filter(({ kind }) => kind === 'agent');
  const valuesOf = ({ text }: Definition) => readFrontMatter(text).values;
  const prefixOf = ({ plugin }: Definition) => (plugin ? `${plugin.split('@')[0]}:` : '');
  const stemOf = (one: Definition) =>
    prefixOf(one) +
    (one.file.slice(one.folder.length + 1) || path.posix.basename(one.file))
      .replace(/(\.agent)?\.md$/i, '')
      .replaceAll('/', '--');
  const namesOf = (one: Definition) => [prefixOf(one) + one.name, stemOf(one)];
  const offered = offeredAgents(trial).map(({ name, entry }) => {
    const fitting = definitions.filter((one) => namesOf(one).includes(name) && !refused.has(one.file));
    const described = fitting.find(
      (one) => entry.trim() === `- **${name}**: ${String(valuesOf(one).description).trim()}`,
    );
    return { name, definition: described ?? fitting[0] };
  });
  return definitions.flatMap((definition): Fate | [] => {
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
    return {
      definition,
      name,
      ...dropped(definition, said === undefined ? undefined : agentFault(definition, said), winner),
    };
  });
}
