import { listOf } from '../../../core/fact.js';
import { groupBy } from '../../../support/json.js';
import type { Inspection, Item, Trial } from '../../inspector.js';
import { agentItems, checkAgentsLoad } from './agents.js';
import { warningsIn } from './complaints.js';
import { serversOf, toolPrefix } from './declared.js';
import { checkMisplaced } from './misplaced.js';
import type { MainSession } from './sessions.js';
import { checkSkills, skillItems, viewSkills } from './skills.js';
import type { Survey } from './survey.js';

/** The skills, commands and agents of one session's plugin, and with `withProject` those of the project and the home. */
export function checkDefinitions(
  survey: Survey,
  { plugin, trial }: MainSession,
  withProject: boolean,
): Pick<Inspection, 'findings' | 'items'> {
  const isFailed =
    plugin &&
    !listOf(trial.observation.facts, 'plugins.loaded')?.includes(plugin.name) &&
    warningsIn(trial, ['plugin-failed']).length > 0;
  const definitions = survey.definitions.filter((definition) =>
    definition.plugin ? definition.plugin === plugin : withProject,
  );
  const checked = definitions.filter((definition) => !(isFailed && definition.plugin));
  const views = viewSkills(definitions, trial);
  const strays = [...(withProject ? [undefined] : []), ...(plugin && !isFailed ? [plugin] : [])].map((scope) =>
    checkMisplaced(survey, scope, trial),
  );
  const findings = [
    ...checkSkills(
      views.filter(({ definition }) => checked.includes(definition)),
      survey,
      trial,
    ),
    ...checkAgentsLoad(checked, trial),
    ...strays.flatMap((stray) => stray.findings),
  ];
  const items = [
    ...skillItems(views, findings, sizeIn(trial, 'skills')),
    ...agentItems(definitions, trial, findings, sizeIn(trial, 'agents')),
    ...strays.flatMap((stray) => stray.items),
  ];
  return { findings, items };
}

function sizeIn({ parts }: Trial, ...sources: string[]): (name: string) => number {
  const byName = groupBy(
    parts.filter(({ source }) => sources.includes(source)),
    ({ name = '' }) => name,
  );
  return (name) => (byName.get(name) ?? []).reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The tools, and the skills and agents that no file of the subject accounts for. */
export function builtInItems(survey: Survey, trial: Trial, own: Item[]): Item[] {
  const names = (fact: string) => listOf(trial.observation.facts, fact) ?? [];
  const isNew = (name: string) => own.every((item) => item.name !== name || item.state !== 'offered');
  const servers = serversOf(survey);
  const item =
    (kind: Item['kind'], state: Item['state'], size: (name: string) => number) =>
    (name: string): Item => ({
      kind,
      name,
      file: servers.find((server) => name.startsWith(toolPrefix(server)))?.file ?? null,
      state,
      bytes: size(name),
    });
  return [
    ...names('skills.offered')
      .filter(isNew)
      .map(item('skill', 'offered', sizeIn(trial, 'skills'))),
    ...names('agents')
      .filter(isNew)
      .map(item('agent', 'offered', sizeIn(trial, 'agents'))),
    ...names('tools.offered').map(item('tool', 'offered', sizeIn(trial, 'tools', 'mcp'))),
    ...names('tools.deferred').map(item('tool', 'deferred', sizeIn(trial, 'tools', 'mcp'))),
  ];
}
