import { unique } from '../../../support/json.js';
import { sentenceAbout } from '../../guarding.js';
import type { FinishedTrials } from '../../inspector.js';
import { isInHome } from '../../subject.js';
import { hooksIn, permissionRulesIn } from '../config/declared.js';
import { agentsIn } from '../config/definitions.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { fileNamedBy } from '../inspect/in-force.js';
import { instructionItems } from '../inspect/instruction-items.js';
import { knownNameRows, knownNamesTrial } from '../inspect/known-names.js';
import { warningsIn } from '../inspect/observed.js';
import type { ClaudeRule } from './rule.js';

/** Says what no other rule looks at, and what holds only in a trusted checkout. It makes no finding. */
export const caveats: ClaudeRule = {
  codes: [],
  experiments: knownNameRows,
  check: (survey, trials) => ({
    notChecked: [
      ...(trials.consent ? [] : withheldPrograms(survey)),
      ...uncalledPrograms(survey),
      ...unreadSettings(survey),
      ...nestedSkills(survey),
      ...configurationBelow(survey),
      ...laterImports(survey, trials),
    ],
    trustedOnly: trustedOnly(survey, trials),
  }),
};

/** The programs, other than hooks and servers, that don't run without consent. */
export function withheldPrograms({ programs }: ClaudeSurvey): string[] {
  const others = programs.filter(({ kind }) => ['setting', 'variable', 'plugin program'].includes(kind));
  const files = others.map(({ file }) => file);
  return sentenceAbout(files, (list) => `The helpers, plugins and variables in ${list}: they need --trust.`);
}

const inlineCommand = /(^|\s)!`[^`]+`|^```!/m;

/** The programs that don't run even with consent. */
function uncalledPrograms({ definitions }: ClaudeSurvey): string[] {
  const names = definitions
    .filter(({ text, values }) => inlineCommand.test(text) || values.hooks || values.mcpServers)
    .map((definition) => definition.names[0]);
  const why = 'they run only when those are called, and inspect calls none';
  return sentenceAbout(names, (list) => `The inline commands, hooks and servers of ${list}: ${why}.`);
}

export const unreadSettings = ({ settingsAbove }: ClaudeSurvey): string[] =>
  settingsAbove.map((source) => {
    const guards =
      hooksIn(source).length + permissionRulesIn(source).length > 0 ? ', so none of its rules and hooks holds' : '';
    return `${source.file}: a session that starts in this folder doesn't read it${guards}. Inspect its own folder to check it.`;
  });

function nestedSkills(survey: ClaudeSurvey): string[] {
  const folders = survey.nestedSkills.map(({ file }) => file.slice(0, file.indexOf('/.claude/')));
  const why = 'they load only once a file there is touched. Inspect such a folder to check its skills';
  return sentenceAbout(folders, (list) => `The skills of ${list}: ${why}.`);
}

const ofFolderBelow =
  /^(?!\.\.\/|~\/|\/|\.claude\/)(.+?)\/(\.claude\/(settings(\.local)?\.json$|(agents|commands|rules)\/.*\.md$)|\.mcp\.json$|\.claude-plugin\/(plugin|marketplace)\.json$)/;

/** What is written for sessions that start in a folder below, and for plugins that this session doesn't load. */
function configurationBelow({ files, texts, plugins }: ClaudeSurvey): string[] {
  const unread = files.filter(
    (file) => !texts.has(file) && plugins.every(({ prefix }) => !prefix || !file.startsWith(prefix)),
  );
  const folders = unread.flatMap((file) => ofFolderBelow.exec(file)?.[1] ?? []);
  const why = "a session doesn't start with it. Inspect such a folder to check it";
  return sentenceAbout(folders, (list) => `The configuration in ${list}: ${why}.`);
}

/** An import can be checked only if the file that has it is in the first request. */
function laterImports(survey: ClaudeSurvey, trials: FinishedTrials): string[] {
  const importing = survey.imports.filter(({ bare }) => bare.endsWith('.md')).map(({ file }) => file);
  const files = instructionItems(survey, trials).flatMap(({ name, state }) =>
    state === 'on demand' && importing.includes(name) ? name : [],
  );
  return sentenceAbout(files, (list) => `The imports in ${list}: such a file loads only on demand.`);
}

function trustedOnly(survey: ClaudeSurvey, trials: FinishedTrials): string[] {
  const keys = warningsIn(knownNamesTrial(trials), 'untrusted-workspace').flatMap((warning) => {
    const file = fileNamedBy(warning, survey);
    return warning.subject ? `${warning.subject}${file ? ` in ${file}` : ''}` : [];
  });
  const agents = agentsIn(survey.definitions).filter(
    ({ file, plugin, values }) => !isInHome(file) && !plugin && values.hooks,
  );
  return unique([...keys, ...agents.map(({ file }) => `The hooks in ${file}`)]).map(
    (what) => `${what}: ignored in a folder that nobody has trusted, as in CI.`,
  );
}
