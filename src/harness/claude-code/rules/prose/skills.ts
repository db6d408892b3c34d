import { listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { type Definition, descriptionOf, isDescribedAs, isNo, isYes, letters } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { type SkillView, skillsBySession } from '../../inspect/definitions.js';
import { checkEncoding } from './encoding.js';
import { cutTexts, openWithFrontMatter } from './front-matter.js';

/** Whether each skill and command, and Markdown in another encoding, reaches the model as it was written. */
export const skills: Rule<ClaudeSurvey> = {
  codes: ['not-loaded', 'shadowed', 'still-offered', 'description-lost', 'description-cut'],
  check(survey, trials) {
    const isUnreadable = trials.sessions.some(({ trial }) => trial.reading.skills === null);
    const misread = checkEncoding(survey, trials);
    return {
      findings: [
        ...misread.findings,
        ...skillsBySession(survey, trials).flatMap(({ trial, all, own }) => {
          const canList = Boolean(listOf(trial.observation.facts, 'tools.available')?.includes('Skill'));
          return own.flatMap((view) => whyNotAsWritten(view, all, trial, canList));
        }),
      ],
      notChecked: [
        ...misread.notChecked,
        ...(isUnreadable ? ["Skills and commands: this release's listing couldn't be read."] : []),
      ],
    };
  },
};

function whyNotAsWritten(
  { definition, name, listed }: SkillView,
  all: SkillView[],
  trial: Trial,
  canList: boolean,
): Finding[] {
  const { kind, file, values, lineOf, names } = definition;
  const say = (code: Finding['code'], key: string, message: string, evidence: string, fix: string): Finding[] => [
    {
      code,
      file,
      line: lineOf(key),
      subject: names[0],
      message,
      evidence,
      fix,
      ...((code === 'description-lost' || code === 'still-offered') && openWithFrontMatter(definition)),
    },
  ];
  const isHidden = isYes(values['disable-model-invocation']);
  if (name === undefined) {
    const isUnseen =
      values.paths || (isNo(values['user-invocable']) && (isHidden || !canList || !descriptionOf(definition)));
    if (isUnseen || definition.text.trim() === '') return [];
    const evidence = `Neither the skill listing nor the session's commands have ${names[0]}.`;
    return say(
      'not-loaded',
      'name',
      `The ${kind} is not loaded.`,
      evidence,
      definition.plugin ? "Check the paths in the plugin's manifest." : 'Check its name and place.',
    );
  }

  const rival =
    listed &&
    all.find(
      (other) =>
        other.name === name && other.definition.file !== file && isDescribedAs(other.definition, listed.description),
    );
  // One description may be the start of the other.
  const isWhole = (own: Definition) => letters(descriptionOf(own)) === letters(listed?.description ?? '');
  const isBeaten =
    rival && (!isDescribedAs(definition, listed.description) || (isWhole(rival.definition) && !isWhole(definition)));
  if (listed?.description && isBeaten && rival.definition.text !== definition.text) {
    const evidence = `The listing describes ${name} as "${clip(listed.description, 80)}", which is the other file's description.`;
    return say(
      'shadowed',
      'name',
      `The ${kind} ${name} is shadowed by ${rival.definition.file}.`,
      evidence,
      'Rename one of the two.',
    );
  }
  if (rival) return [];
  const hasTwin = all.some((other) => other.name === name && other.definition.file !== file);
  if (listed && isHidden && !hasTwin) {
    const fix =
      "Write true, and open the file with its front matter. If the name is one of Claude Code's own, rename it.";
    return say(
      'still-offered',
      'disable-model-invocation',
      `The model is still offered ${name}.`,
      'It is in the skill listing.',
      fix,
    );
  }
  const written = descriptionOf(definition);
  if (!listed?.description || !letters(written) || hasTwin) return [];
  const evidence = `The listing has "${clip(listed.description, 80)}".`;
  if (!isDescribedAs(definition, listed.description)) {
    const fix =
      "Open the file with ---, and keep the front matter valid YAML. If the name is one of Claude Code's own, rename it.";
    return say('description-lost', 'description', `The model doesn't get the description of ${name}.`, evidence, fix);
  }
  const cut = cutTexts(definition, names[0], listed.description);
  if (cut.length > 0) return cut;
  const isOverBudget = trial.observation.warnings.some(({ code }) => code === 'listing-over-budget');
  if (
    isOverBudget ||
    !listed.description.endsWith('…') ||
    letters(listed.description).length >= letters(written).length
  )
    return [];
  const lengths = `The listing has ${listed.description.length} of its ${written.length} characters.`;
  return say(
    'description-cut',
    'description',
    `The description of ${name} is cut short.`,
    lengths,
    'Shorten it, and put what matters first.',
  );
}
