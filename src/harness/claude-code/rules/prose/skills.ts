import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Trial } from '../../../inspector.js';
import { toRuleResult } from '../../../shared/findings.js';
import { type Definition, descriptionOf, isDescribedAs, isNo, letters } from '../../config/definitions.js';
import { commandListedFor, isUserOnly, type SkillView, skillsBySession } from '../../inspect/definitions.js';
import { isListingOverBudget, listIn } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { checkEncoding } from './encoding.js';
import { cutTexts, findingOn, openWithFrontMatter } from './front-matter.js';

/** A skill, a command or a UTF-16 Markdown file that doesn't reach the model as it was written. */
export const skills: ClaudeRule = {
  codes: ['not-loaded', 'shadowed', 'still-offered', 'description-lost', 'description-cut'],
  check(survey, trials) {
    const isUnreadable = trials.sessions.some(({ trial }) => trial.reading.skills === null);
    return toRuleResult([
      ...checkEncoding(survey, trials),
      ...skillsBySession(survey, trials).flatMap(({ trial, all, own }) =>
        own.flatMap((view) => checkSkill(view, all, trial)),
      ),
      isUnreadable ? "Skills and commands: this release's listing couldn't be read." : undefined,
    ]);
  },
};

const renameIfBuiltIn = "If the name is one of Claude Code's own, rename it.";

function checkSkill({ definition, name, listed }: SkillView, all: SkillView[], trial: Trial): Finding | Finding[] {
  if (name === undefined) return checkAbsent(definition, trial);
  if (!listed) return [];
  const told = listed.description ?? '';
  const namesakes = all.filter((other) => other.name === name && other.definition.file !== definition.file);
  const command = commandListedFor({ definition, name, listed }, all);
  if (command)
    return {
      ...findingOn(definition, 'still-offered', 'disable-model-invocation'),
      message: `The model is still offered ${name}, through ${command.file}.`,
      evidence: `The skill listing has ${name} as "${clip(told, 80)}".`,
      fix: 'Remove or rename the command, or give it disable-model-invocation: true too.',
    };
  if (namesakes.length > 0) {
    const rival = namesakes.find((other) => isDescribedAs(other.definition, told));
    return rival ? checkShadowed(definition, rival.definition, name, told) : [];
  }
  if (!isUserOnly(definition)) return checkDescription(definition, name, told, trial);
  return {
    ...findingOn(definition, 'still-offered', 'disable-model-invocation'),
    message: `The model is still offered ${name}.`,
    evidence: 'It is in the skill listing.',
    fix: `Write true, and open the file with its front matter. ${renameIfBuiltIn}`,
    ...openWithFrontMatter(definition),
  };
}

function checkAbsent(skill: Definition, trial: Trial): Finding | [] {
  const { kind, values, names, text, plugin } = skill;
  const wouldBeListed =
    !isUserOnly(skill) && listIn(trial, 'tools.available')?.includes('Skill') && descriptionOf(skill);
  const isInvisible = values.paths || (isNo(values['user-invocable']) && !wouldBeListed);
  if (isInvisible || text.trim() === '') return [];
  return {
    ...findingOn(skill, 'not-loaded', 'name'),
    message: `The ${kind} is not loaded.`,
    evidence: `Neither the skill listing nor the session's commands have ${names[0]}.`,
    fix: plugin ? "Check the paths in the plugin's manifest." : 'Check its name and place.',
  };
}

/** `rival` has the same name, and the listing's description `told` fits it. */
function checkShadowed(skill: Definition, rival: Definition, name: string, told: string): Finding | [] {
  // One description may be the start of the other.
  const isWhole = (own: Definition) => letters(descriptionOf(own)) === letters(told);
  const isBeaten = !isDescribedAs(skill, told) || (isWhole(rival) && !isWhole(skill));
  if (!isBeaten || rival.text === skill.text) return [];
  return {
    ...findingOn(skill, 'shadowed', 'name'),
    message: `The ${skill.kind} ${name} is shadowed by ${rival.file}.`,
    evidence: `The listing describes ${name} as "${clip(told, 80)}", which is the other file's description.`,
    fix: 'Rename one of the two.',
  };
}

function checkDescription(skill: Definition, name: string, told: string, trial: Trial): Finding | Finding[] {
  const written = descriptionOf(skill);
  if (!told || !letters(written)) return [];
  if (!isDescribedAs(skill, told))
    return {
      ...findingOn(skill, 'description-lost', 'description'),
      message: `The model doesn't get the description of ${name}.`,
      evidence: `The listing has "${clip(told, 80)}".`,
      fix: `Open the file with ---, and keep the front matter valid YAML. ${renameIfBuiltIn}`,
      ...openWithFrontMatter(skill),
    };
  if (!told.endsWith('…')) return cutTexts(skill, skill.names[0], told);
  if (isListingOverBudget(trial) || letters(told).length >= letters(written).length) return [];
  return {
    ...findingOn(skill, 'description-cut', 'description'),
    message: `The description of ${name} is cut short.`,
    evidence: `The listing has ${told.length} of its ${written.length} characters.`,
    fix: 'Shorten it, and put what matters first.',
  };
}
