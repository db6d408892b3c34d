import type { Observation } from '../core/cell.js';
import { listOf } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { callsOfSession } from '../core/script.js';
import { catalogue } from '../harness/registry.js';
import { splitThread } from './checks/check.js';

/** Whether a correction is sure to leave a fact of this cell as it was stored. */
type Spares = (row: Row, stored: Observation, fact: string) => boolean;

/** Only a session that goes on from other turns can have several lists of skills or tools in its first request. */
const hasOneListing: Spares = ({ prompt }, { command }) =>
  prompt.length === 1 && !command.some((word) => /^(-[cr]|--(continue|resume|from-pr)(=.*)?)$/.test(word));

/** The correction changed only how a stopped call, a failed call and an MCP tool's error are told apart. */
const hasPlainOutcomes: Spares = (_row, { facts }, fact) => {
  const [thread] = splitThread(fact);
  const steps = Object.keys(facts).filter((name) => name.startsWith(`${thread}step.`));
  const refused = listOf(facts, `${thread}calls.refused`);
  return (
    ['denied', 'failed'].every((kind) => listOf(facts, `${thread}calls.${kind}`)?.length === 0) &&
    refused?.every((name) => !name.startsWith('mcp__')) === true &&
    steps.every((name) => facts[name] === 'ok' || facts[name] === 'refused')
  );
};

/** A marker of one word was missed only in a document or a UTF-16 file that a tool or an `@` brought in. */
const isPlainWord: Spares = (row, { facts }, fact) =>
  /^[\w-]+$/.test(catalogue.find(fact)?.member ?? '') &&
  !row.prompt.some((prompt) => prompt.includes('@')) &&
  callsOfSession(row).every(({ step }) => 'skill' in step) &&
  // A live model makes calls that no script names.
  (listOf(facts, 'calls.ok') ?? []).every((name) => listOf(facts, 'skills.offered')?.includes(name));

/** Each correction, with the revision that it brought. A correction that isn't listed may have changed any cell. */
const corrections: [revision: number, definitions: RegExp, spares: Spares][] = [
  [2, /^(skills\.(offered|described|description\.)|tools\.(deferred|available)|context\.bytes\.)/, hasOneListing],
  [2, /^calls\.(ok|result\.)/, () => true],
  [2, /^step\./, (_row, { facts }, fact) => facts[fact] === 'ok'],
  [2, /^(step|calls)\./, hasPlainOutcomes],
  [2, /^markers\./, isPlainWord],
];

/** Whether probe has corrected a fact since a cell was stored, in a way that can change its value there. */
export function isAffectedByCorrection(row: Row, stored: Observation, fact: string): boolean {
  const [definition, known] = [catalogue.definitionOf(fact), catalogue.revisionIn(stored, fact)];
  if (!definition || known === undefined) return false;
  const isSpared = (revision: number) =>
    corrections.some(
      ([at, names, spares]) => at === revision && names.test(definition.name) && spares(row, stored, fact),
    );
  for (let revision = known + 1; revision <= definition.revision; revision++) if (!isSpared(revision)) return true;
  return false;
}
