import type { SessionItem } from '../../../core/inspection.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { programItem } from '../../shared/config/declared-programs.js';
import { notOffered, toolItems } from '../../shared/prose/items.js';
import { languageServer } from '../config/declared.js';
import type { CopilotSurvey } from '../config/survey.js';
import { definitionStates } from '../rules/definition-states.js';
import { instructionItems, uncopiedImports } from '../rules/instruction-states.js';
import { offeredAgents } from '../rules/loaded.js';
import { programItems } from '../rules/programs/index.js';

export function listItems(survey: CopilotSurvey, trials: FinishedTrials): SessionItem[] {
  const [{ trial }] = trials.sessions;
  const instructions = instructionItems(survey, trial);
  const languageServers = survey.declared.filter(({ kind }) => kind === languageServer);
  const unjudged = [...languageServers, ...survey.ofPlugins, ...survey.dormant];
  return [
    ...instructions,
    ...uncopiedImports(survey, instructions).map(
      (file): SessionItem => ({ kind: 'instructions', name: file, file, bytes: 0, state: 'not checked' }),
    ),
    ...definitionItems(survey, trial),
    ...programItems(survey, trials),
    ...unjudged.map(
      (program): SessionItem => ({
        ...programItem(program, 'not checked'),
        ...(program.kind === languageServer && { kind: 'server' }),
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
  const states = definitionStates(survey, trial);
  const own = states.map(({ definition: { kind, file }, name, state, reason }): SessionItem => {
    const bytes = state === 'offered' ? bytesOf(kind, name) : 0;
    return { kind, name, file, state, bytes, ...(reason && { reason }) };
  });
  const isOwn = (name: string) =>
    own.some((item) => item.name === name && item.kind !== 'agent' && item.state === 'offered');
  const builtIn = listed.flatMap(({ name, bytes }): SessionItem | [] =>
    name === undefined || isOwn(name) ? [] : { kind: 'skill', name, file: null, state: 'offered', bytes },
  );
  const judged = new Set(states.map(({ definition }) => definition.identity));
  const elsewhere = survey.skills
    .filter(({ identity }) => !judged.has(identity))
    .map(({ name, file }): SessionItem => ({ kind: 'skill', name, file, bytes: 0, ...notOffered(whyNotFound(file)) }));
  const misplaced = survey.misplaced.flatMap(({ kind, file, proper }): SessionItem | [] => {
    if (kind === 'instructions' || survey.skills.some((skill) => skill.file === file)) return [];
    const name = /([^/]+)(\/SKILL|\.agent)\.md$/.exec(proper)?.[1] ?? file;
    return { kind, name, file, bytes: 0, ...notOffered(`Copilot would read it as ${proper}.`) };
  });
  return [...own, ...builtIn, ...elsewhere, ...misplaced];
}

function whyNotFound(file: string): string {
  if (!file.endsWith('SKILL.md')) return 'Copilot reads only the name SKILL.md, in capitals.';
  const below = /^(?!(?:\.\.\/)*\.\w+\/skills\/)(.+)\/\.(github|agents|claude)\/skills\//.exec(file)?.[1];
  if (below) return `Copilot reads it only in a session that starts in ${below} or below.`;
  return 'Copilot looks for skills in .github/skills, .agents/skills and .claude/skills.';
}
