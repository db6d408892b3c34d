import { fitsWildcard, suggest } from '../support/text.js';

const callFacts = ['calls.ok', 'calls.refused', 'calls.denied', 'calls.failed', 'calls.codes'];

/** The facts that every cell has, observed or not. */
export const fixedFacts = [
  'exit',
  'model',
  'tools.offered',
  'tools.finally',
  'skills.offered',
  'skills.described',
  'skills.registered',
  'skills.callable',
  'skills.denied',
  'log.loaded.user',
  'log.loaded.project',
  'log.loaded.managed',
  'log.bundled',
  'log.builtinPlugin',
  'log.sent',
  ...callFacts,
  'plugins.loaded',
  'plugins.errors',
  'agents',
  'instructions.bytes',
  'instructions.sha256',
  'instructions.delivered',
  'files.changed',
  'git.commits',
  'request.bytes',
  'request.system',
  'reply',
];

const threadFamilies = ['calls.code.', 'calls.result.', 'markers.'];
/** Prefixes after which a name is literal. */
export const families = [...threadFamilies, 'skills.description.', 'log.loaded.plugin.', 'mcp.', 'extract.'];
const childFacts = ['tools.offered', ...callFacts];
const childName = /^(child\.[\w-]+\.)(.+)$/s;

const inFamily = (name: string, prefixes: string[]): boolean =>
  prefixes.some((prefix) => name.startsWith(prefix) && name.length > prefix.length);

export function isFact(name: string): boolean {
  const ofChild = childName.exec(name)?.[2];
  if (ofChild !== undefined) return childFacts.includes(ofChild) || inFamily(ofChild, threadFamilies);
  return fixedFacts.includes(name) || inFamily(name, families);
}

/** Whether a name or glob can select any fact at all. */
export function isFactPattern(pattern: string): boolean {
  if (!pattern.includes('*')) return isFact(pattern);
  const head = pattern.slice(0, pattern.indexOf('*'));
  return (
    fixedFacts.some((fact) => fitsWildcard(pattern, fact)) ||
    [...families, 'child.'].some((prefix) => prefix.startsWith(head) || head.startsWith(prefix))
  );
}

export function describeUnknownFact(name: string): string {
  const [, child = '', rest = name] = childName.exec(name) ?? [];
  const member = (prefix: string) =>
    rest
      .split('.')
      .slice(prefix.split('.').length - 1)
      .join('.') || '<name>';
  const members = (child ? threadFamilies : families).map((prefix) => prefix + member(prefix));
  const known = [...(child ? childFacts : fixedFacts), ...members].map((fact) => child + fact);
  return `unknown fact "${name}".${suggest(name, known)}`;
}

/** Prose and sizes: compared only when watched or expected. */
export const isProse = (name: string): boolean =>
  /^(reply$|request\.|skills\.description\.|(child\.[\w-]+\.)?calls\.result\.)/.test(name);

export const isNumber = (name: string): boolean =>
  /^(exit$|log\.|git\.commits$|(request|instructions)\.bytes$|(child\.[\w-]+\.)?(markers|calls\.code)\.)/.test(name);

/** Facts that follow from the calls a model chose to make. */
export const followsTheModel = (name: string): boolean =>
  /^(calls\.|child\.|markers\.|extract\.|tools\.finally$|files\.changed$|git\.commits$)/.test(name);
