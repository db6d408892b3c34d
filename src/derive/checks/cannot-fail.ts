import path from 'node:path';
import { listOf } from '../../core/fact.js';
import { callsOfSession, callsOfThread } from '../../core/script.js';
import { streams } from '../../facts/extract.js';
import { holds, isConditions } from '../../facts/matchers.js';
import { catalogue } from '../../harness/registry.js';
import { toList } from '../../support/json.js';
import { fitsWildcard } from '../../support/text.js';
import { type Check, excludedBy, hasUnseenInputs, splitThread, writtenIn } from './check.js';

/** Says why a check that holds would hold whatever the harness did. */
export const whyCannotFail = (check: Check): string | undefined =>
  acceptsAnything(check) ?? lacksCall(check) ?? lacksMember(check) ?? lacksFile(check);

function acceptsAnything({ fact, matcher }: Check): string | undefined {
  if (!isConditions(matcher) || matcher.observed !== undefined) return undefined;
  const { includes = [], only = '*', count, min = 0, max, matches = '' } = matcher;
  const type = catalogue.definitionOf(fact)?.type;
  const excluded = excludedBy(matcher);
  const couldMatch = excluded.filter((item) => type !== 'number' || /^[\d*-]+$/.test(item));
  const isEmpty =
    toList(includes).length + couldMatch.length === 0 &&
    toList(only).includes('*') &&
    (count ?? max) === undefined &&
    min <= 0 &&
    (matches === '' || (matches === '.*' && type !== 'list'));
  if (!isEmpty || (type === 'list' && matcher.matches !== undefined)) return undefined;
  return excluded.length > 0 ? 'it is a number, and excludes is given a text' : 'every value meets its conditions';
}

function lacksCall({ fact, matcher, row, mode, observation }: Check): string | undefined {
  const [thread, name] = splitThread(fact);
  if (mode === 'live' || !/^calls\.(ok|refused|denied|failed|codes)$/.test(name)) return undefined;
  const calls = callsOfThread(row, catalogue.find(fact)?.child);
  // In a continued session, such a check shows that an earlier session's calls aren't made again.
  const earlier = (row.earlier ?? []).flatMap(callsOfSession);
  if (calls.length === 0) return earlier.length > 0 && !thread ? undefined : 'the script makes no call';
  const made = [
    ...['ok', 'refused', 'denied', 'failed'].flatMap(
      (kind) => listOf(observation.facts, `${thread}calls.${kind}`) ?? [],
    ),
    ...calls.flatMap(({ step }) => ('skill' in step ? step.skill : 'tool' in step ? step.tool : [])),
  ];
  const excluded = excludedBy(matcher);
  const isUncalled = excluded.length > 0 && excluded.every((item) => made.every((call) => !fitsWildcard(item, call)));
  return name !== 'calls.codes' && Object.keys(matcher).length === 1 && isUncalled
    ? `the script never calls ${excluded.join(' or ')}`
    : undefined;
}

/** A control row may well leave out what another row has, so the whole matrix is searched. */
function lacksMember({ fact, matcher, matrix, mode }: Check): string | undefined {
  const { definition, member = '' } = catalogue.find(fact) ?? {};
  if (!definition?.isConfigured || !holds(matcher, null) || (mode === 'live' && definition.followsModel))
    return undefined;
  const name = member.toLowerCase();
  const mayHave = matrix.rows.some((row) => hasUnseenInputs(row) || writtenIn(row).toLowerCase().includes(name));
  return mayHave ? undefined : `nothing in the matrix sets up "${member}"`;
}

function lacksFile({ fact, row, observation: { facts }, mode }: Check): string | undefined {
  const { definition, member = '' } = catalogue.find(fact) ?? {};
  const from = definition?.name === 'extract.<name>' ? row.extract[member]?.from : undefined;
  if (from === undefined || streams.includes(from) || mode === 'live' || listOf(facts, fact)?.length !== 0)
    return undefined;
  const mayExist =
    /^(home|tmp|\.probe)\//.test(from) ||
    hasUnseenInputs(row) ||
    writtenIn(row).includes(path.basename(from)) ||
    listOf(facts, 'files.changed')?.some((file) => from === `workspace/${file}`);
  return mayExist ? undefined : `nothing in the row makes the file ${from}`;
}
