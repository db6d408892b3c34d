import type { SessionItem } from '../../../core/inspection.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { programItem } from '../../shared/config/declared-programs.js';
import { notOffered, type ProseFile, toolItems } from '../../shared/prose/items.js';
import type { CopilotSurvey } from '../config/survey.js';
import { fatesOf } from '../rules/fates.js';
import { instructionItems, uncopiedImports } from '../rules/instruction-states.js';
import { offeredAgents } from '../rules/loaded.js';
import { programItems } from '../rules/programs/index.js';

const isLanguageServer = ({ kind }: { kind: string }): boolean => kind === 'language server';

export function listItems(survey: CopilotSurvey, trials: FinishedTrials): SessionItem[] {
  const [{ trial }] = trials.sessions;
  const instructions = instructionItems(survey, trial);
  return [
    ...instructions,
    ...uncopiedImports(survey, instructions).map(
      (file): SessionItem => ({ kind: 'instructions', name: file, file, bytes: 0, state: 'not checked' }),
    ),
    ...definitionItems(survey, trial),
    ...programItems(survey, trials),
    ...[...survey.declared.filter(isLanguageServer), ...survey.ofPlugins, ...survey.dormant].map(
      (program): SessionItem => ({
        ...programItem(program, 'not checked'),
        ...(isLanguageServer(program) && { kind: 'server' }),
      }),
    ),
    ...toolItems(trial),
  ];
}

function definitionItems(survey: CopilotSurvey, trial: Trial): SessionItem[] {
  const listed = trial.parts.filter(({ source }) => source === 'skills');
  const agents = offeredAgents(trial);
  const bytesOf = (kind: SessionItem['kind'], name: string) =>
    kind === 'agent'
      ? Buffer.byteLength(agents.find((agent) => agent.name === name)?.entry ?? '')
      : (listed.find((part) => part.name === name)?.bytes ?? 0);
  const fates = fatesOf(survey, trial);
  const own = fates.map(({ definition: { kind, file }, name, state, reason }): SessionItem => {
    const bytes = state === 'offered' ? bytesOf(kind, name) : 0;
    return { kind, name, file, state, bytes, ...(reason && { reason }) };
  });
  const isOwn = (name: string) =>
    own.some((item) => item.name === name && item.kind !== 'agent' && item.state === 'offered');
  const builtIn = listed.flatMap(({ name, bytes }): SessionItem | [] =>
    name === undefined || isOwn(name) ? [] : { kind: 'skill', name, file: null, state: 'offered', bytes },
  );
  const judged = new Set(fates.map(({ definition }) => definition.identity));
  const elsewhere = survey.skills.filter(({ identity }) => !judged.has(identity));
  const misplaced = survey.misplaced.flatMap(({ kind, file, proper }): SessionItem | [] =>
    kind === 'instructions' || survey.skills.some((skill) => skill.file === file)
      ? []
      : {
          kind,
          name: /([^/]+)(\/SKILL|\.agent)\.md$/.exec(proper)?.[1] ?? file,
          file,
          bytes: 0,
          ...notOffered(`Copilot would read it as ${proper}.`),
        },
  );
  return [...own, ...builtIn, ...elsewhere.map(unsearchedSkill), ...misplaced];
}

function unsearchedSkill({ name, file }: ProseFile): SessionItem {
  const below = /^(?!(?:\.\.\/)*\.\w+\/skills\/)(.+)\/\.(github|agents|claude)\/skills\//.exec(file)?.[1];
  const reason = !file.endsWith('SKILL.md')
    ? 'Copilot reads only the name SKILL.md, in capitals.'
    : below
      ? `Copilot reads it only in a session that starts in ${below} or below.`
      : 'Copilot looks for skills in .github/skills, .agents/skills and .claude/skills.';
  return { kind: 'skill', name, file, bytes: 0, ...notOffered(reason) };
}
