import { listOf } from '../../../core/fact.js';
import type { ListedSkill } from '../../../facts/session.js';
import type { Json } from '../../../support/json.js';
import { clip, plural, slipOf } from '../../../support/text.js';
import type { Finding, Item, Trial } from '../../inspector.js';
import { fromCell } from '../../subject.js';
import { sourcesOf } from '../sources.js';
import { isOwn } from './declared.js';
import type { Definition, Survey } from './survey.js';
import { valueAt } from './vocabulary.js';

/** Claude Code can't be asked which front matter keys a skill may have, so these only tell a slip from another tool's key. */
const skillKeys = [
  ...['name', 'description', 'when_to_use', 'argument-hint', 'arguments', 'disable-model-invocation', 'user-invocable'],
  ...['allowed-tools', 'disallowed-tools', 'model', 'effort', 'context', 'agent', 'hooks', 'paths', 'shell'],
];
/** Keys of other tools, and spellings that Claude Code reads too, which are one slip away from those. */
const otherKeys = ['agents', 'models', 'mode', 'content', 'disallowedTools', 'argument'];

export interface SkillView {
  definition: Definition;
  /** The name that the session knows it by. */
  name?: string;
  listed?: ListedSkill;
}

export function viewSkills(definitions: Definition[], { evidence, reading }: Trial): SkillView[] {
  const known = new Set(sourcesOf(evidence).events.inventory.names);
  const listing = new Map(reading.skills?.map((skill) => [skill.name, skill]));
  return definitions
    .filter(({ kind }) => kind !== 'agent')
    .map((definition) => {
      const name = definition.names.find((candidate) => listing.has(candidate) || known.has(candidate));
      return { definition, name, listed: name === undefined ? undefined : listing.get(name) };
    });
}

const isYes = (value: Json | undefined): boolean => /^(true|yes|on|1)$/i.test(String(value));
const isNo = (value: Json | undefined): boolean => /^(false|no|off|0)$/i.test(String(value));
/** Listings fold white space and escape markup, so texts are compared by their letters. */
const letters = (text: string): string => text.replace(/&\w+;|\\[nt]/g, '').replace(/[^\p{L}\p{N}]/gu, '');
const descriptionOf = ({ values }: Definition): string =>
  typeof values.description === 'string' ? values.description : '';

function isDescribedBy(definition: Definition, { description = '' }: ListedSkill): boolean {
  const [written, sent] = [letters(descriptionOf(definition)), letters(description)];
  const shared = Math.min(written.length, sent.length, 200);
  return shared > 0 && written.slice(0, shared) === sent.slice(0, shared);
}

export function checkSkills(views: SkillView[], survey: Survey, trial: Trial): Finding[] {
  if (trial.reading.skills === null) return [];
  const isOverridden = ({ definition: { names } }: SkillView) =>
    survey.settings.some(({ value }) =>
      names.some((name) => (valueAt(value, ['skillOverrides', name]) ?? 'on') !== 'on'),
    );
  const hasSkillTool = listOf(trial.observation.facts, 'tools.available')?.includes('Skill');
  const unparsed = trial.observation.warnings.flatMap(({ code, file }) =>
    code === 'front-matter-invalid' ? (fromCell(file ?? '') ?? []) : [],
  );
  const own = views.filter(
    (view) => isOwn(view.definition) && !isOverridden(view) && !unparsed.includes(view.definition.file),
  );
  return [
    ...own.flatMap((view) => [...whyNotAsWritten(view, views, trial, Boolean(hasSkillTool)), ...misspeltKeys(view)]),
    ...overBudget(own, trial),
  ];
}

function whyNotAsWritten(
  { definition, name, listed }: SkillView,
  all: SkillView[],
  trial: Trial,
  canList: boolean,
): Finding[] {
  const { kind, file, values, lineOf, names } = definition;
  const say = (code: string, key: string, message: string, evidence: string, fix: string): Finding[] => [
    { code, file, line: lineOf(key), subject: names[0], message, evidence, fix },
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
      (other) => other.name === name && other.definition.file !== file && isDescribedBy(other.definition, listed),
    );
  if (listed?.description && rival && !isDescribedBy(definition, listed) && rival.definition.text !== definition.text) {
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
  if (!isDescribedBy(definition, listed)) {
    const fix =
      "Open the file with ---, and keep the front matter valid YAML. If the name is one of Claude Code's own, rename it.";
    return say('description-lost', 'description', `The model doesn't get the description of ${name}.`, evidence, fix);
  }
  const descriptionLine = definition.text.split('\n')[lineOf('description') - 1] ?? '';
  if (/^description: +[^"'|>\s].* #\w./.test(descriptionLine) && !listed.description.includes('#'))
    return say(
      'description-cut',
      'description',
      `The description of ${name} ends at "#", which starts a YAML comment.`,
      evidence,
      'Put it in quotes.',
    );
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

/** A key that is one slip from a real one. Where the real key's effect would show, its absence is the evidence. */
function misspeltKeys({ definition: { file, values, lineOf }, name, listed }: SkillView): Finding[] {
  return Object.keys(values).flatMap((key) => {
    const meant = skillKeys.includes(key) || otherKeys.includes(key) ? undefined : slipOf(key, skillKeys);
    if (name === undefined || meant === undefined || meant in values) return [];
    const seen: Record<string, string | false> = {
      'disable-model-invocation':
        isYes(values[key]) && listed !== undefined && `${name} is in the skill listing, so the model can call it.`,
      'user-invocable': isNo(values[key]) && `${name} is among the session's commands.`,
      paths: listed !== undefined && `${name} is listed from the start.`,
      name: false,
      ...Object.fromEntries(
        ['description', 'when_to_use'].map((text) => [
          text,
          listed?.description !== undefined &&
            !letters(listed.description).includes(letters(String(values[key])).slice(0, 40)) &&
            `The listing has "${clip(listed.description, 80)}".`,
        ]),
      ),
    };
    const evidence =
      seen[meant] ??
      `${name} loaded with no complaint, and the documented key is ${meant}. Its effect was not exercised.`;
    if (evidence === false) return [];
    return {
      code: 'front-matter-key',
      file,
      line: lineOf(key),
      subject: key,
      message: `The key "${key}" has no effect.`,
      evidence,
      fix: `Did you mean "${meant}"?`,
    };
  });
}

function overBudget(views: SkillView[], { observation }: Trial): Finding[] {
  const complaint = observation.warnings.find(({ code }) => code === 'listing-over-budget');
  const isShortened = ({ definition, listed }: SkillView) =>
    listed && descriptionOf(definition) && (!listed.description || (complaint && listed.description.endsWith('…')));
  const lost = views.filter(isShortened);
  const [first] = lost;
  if (!first) return [];
  return [
    {
      code: 'listing-over-budget',
      file: first.definition.file,
      line: first.definition.lineOf('description'),
      subject: '',
      message: `The skill listing is over its budget, so the model doesn't get the description of ${plural(lost.length, 'skill')}: ${clip(lost.map(({ name }) => name).join(', '), 200)}.`,
      evidence: `In the request to ${observation.facts.model}, those entries are bare names or cut short.`,
      fix: 'Shorten the descriptions, or give the skills that only users call disable-model-invocation: true.',
    },
  ];
}

export function skillItems(views: SkillView[], findings: Finding[], bytesOf: (name: string) => number): Item[] {
  return views.map(({ definition: { kind, file, names, values }, name, listed }) => {
    const isShadowed = findings.some((finding) => finding.code === 'shadowed' && finding.file === file);
    const state = isShadowed
      ? 'ignored'
      : listed
        ? 'offered'
        : name !== undefined || values.paths
          ? 'on demand'
          : 'ignored';
    return { kind, name: name ?? names[0], file, state, bytes: state === 'offered' ? bytesOf(name ?? '') : 0 };
  });
}
