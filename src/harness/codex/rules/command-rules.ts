import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { firstOfEach, isSameJson } from '../../../support/json.js';
import { sentenceAbout } from '../../guarding.js';
import type { Rule } from '../../inspector.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import { countCalls, type PrefixRule, prefixRulesIn, ruleLineOf, ruleStarts } from '../config/prefix-rules.js';
import { type CodexSurvey, filesOf } from '../config/survey.js';
import { standInGap } from './experiments.js';

/** A `prefix_rule` that doesn't match the command that it names. */
export const commandRule: Rule<CodexSurvey> = {
  codes: ['rule-ineffective'],
  experiments: ({ ruleFiles }) => exampleRows(ruleFiles.flatMap(suspectsIn)),
  check({ ruleFiles }, trials) {
    const suspects = ruleFiles.flatMap(suspectsIn);
    const computed = ruleFiles.filter(
      ({ file, text }) => countCalls(prefixRulesIn(text, file)) < ruleStarts(text).length,
    );
    const notChecked = sentenceAbout(filesOf(computed), (list) => `The rules in ${list} whose pattern is computed.`);
    if (suspects.length === 0 || trials.get(rowId)) return { findings: suspects.map(toFinding), notChecked };
    return { notChecked: [standInGap('The patterns of the command rules', trials), ...notChecked] };
  },
};

interface SuspectRule {
  rule: PrefixRule;
  line: number;
  /** The rule's own lines. */
  lines: string[];
  fault: 'joined' | 'wildcard' | 'operator';
  word: string;
  /** A command that the rule was written for. */
  example: string[];
}

const hasSubcommands =
  /^(git|gh|glab|p?npm|yarn|bunx?|npx|uv|pip3?|poetry|cargo|go|dotnet|docker(-compose)?|podman|kubectl|terraform|tofu|pulumi|helm|aws|az|gcloud|fly|vercel|wrangler|firebase|supabase|prisma|rails|brew|apt(-get)?|systemctl|make|sudo)$/;
/** After these subcommands, a word is no message or search. */
const takesNames = /^(push|pull|reset|compose|prisma|system|volume|db|migrate|s3)$/;
const takesText = /^(echo|printf|[ef]?grep|rg|sed|awk|jq|ssh|watch|osascript)$/;
const takesFiles = /^(rm|add|chmod|chown|ls|cp|mv|du|checkout|restore)$/;

/** Whether a word is really several words of the command. A message, a script or a path may rightly hold spaces. */
function isJoined(word: string, index: number, prefix: string[]): boolean {
  const [program = ''] = prefix;
  const before = prefix[index - 1] ?? '';
  if (index === 0) return /^(\.\/[\w./-]+|\/(usr\/)?s?bin\/\w+|[\w.@+-]+)\s/.test(word) && !/\.(exe|app)\b/i.test(word);
  if (!/\s/.test(word.trim()) || takesText.test(program)) return false;
  if (/^--?[a-z][\w-]*\s/i.test(word)) return !/^(-\w*[cem]|-command|--(?!force|hard)[\w-]+)$/i.test(before);
  const isSubcommand = index === 1 || (index === 2 && takesNames.test(before));
  return isSubcommand && hasSubcommands.test(program) && /^[a-z][\w:-]*\s/.test(word);
}

/** After an option, or for a program that takes files, a star may be meant as it is typed. */
const isWildcard = (word: string, index: number, prefix: string[]): boolean =>
  /^(\S*[^/])?\*$/.test(word) &&
  !/^-/.test(prefix[index - 1] ?? '') &&
  !prefix.slice(0, index).some((other) => takesFiles.test(other) || takesText.test(other));

function findFault(prefix: string[]): Pick<SuspectRule, 'fault' | 'word' | 'example'> | undefined {
  const joined = prefix.filter(isJoined);
  if (joined[0] !== undefined) {
    const example = prefix.flatMap((word) => (joined.includes(word) ? word.trim().split(/\s+/) : word));
    return { fault: 'joined', word: joined[0], example };
  }
  const operator = prefix.findIndex((word, index) => index > 0 && /^(\|\|?|&&)$/.test(word));
  if (operator !== -1) return { fault: 'operator', word: prefix[operator] ?? '', example: prefix.slice(0, operator) };
  const word = prefix.find(isWildcard);
  if (word === undefined) return undefined;
  return { fault: 'wildcard', word, example: prefix.map((one) => (one === word ? one.replace(/\.?\*+$/, 'x') : one)) };
}

function suspectsIn({ file, text }: ConfigFile): SuspectRule[] {
  const rules = prefixRulesIn(text, file);
  const suspects = rules.flatMap((rule) => {
    const found = findFault(rule.prefix);
    const isCovered = (other: PrefixRule) =>
      `${other.keys}` === `${rule.keys}` && other.prefix.every((word, index) => found?.example[index] === word);
    if (!found || rules.some(isCovered)) return [];
    const [start = 0, end] = ruleStarts(text).slice(Number(rule.keys[0]));
    const written = text.slice(start, end);
    // Codex has checked a rule's own examples, which show what its author meant.
    if (/^[^#\n]*\bmatch\s*=\s*\[\s*[^\s\]]/m.test(written)) return [];
    return { rule, line: ruleLineOf(text, rule), lines: written.split('\n'), ...found };
  });
  return firstOfEach(suspects, ({ rule }) => `${rule.keys}`);
}

const rowId = 'examples of the command rules';

/** Codex checks a rule's examples as it starts, so no command has to run. */
function exampleRows(suspects: SuspectRule[]): Row[] {
  const lines = suspects.map(
    ({ rule, example }) =>
      `prefix_rule(pattern=${JSON.stringify(rule.prefix)}, not_match=[${JSON.stringify(example)}])`,
  );
  return lines.length > 0 ? [makeStandInRow(rowId, { 'home/.codex/rules/tried.rules': lines.join('\n') })] : [];
}

const quoteAll = (words: string[], quote = '"'): string => words.map((word) => `${quote}${word}${quote}`).join(', ');

function toFinding(suspect: SuspectRule): Finding {
  const { rule, line, fault, example } = suspect;
  const [why, fix] = explainFault(suspect);
  return {
    code: 'rule-ineffective',
    file: rule.source,
    line,
    subject: rule.text,
    message: `The rule doesn't match what it names: ${why}.`,
    evidence: `Codex confirmed that the pattern does not match \`${example.join(' ')}\`.`,
    fix,
    cause: fault,
    ...(rule.decision !== 'allow' && { severity: 'error', edits: splitWord(suspect) }),
  };
}

function explainFault({ rule, lines, fault, word, example }: SuspectRule): [why: string, fix: string] {
  if (fault === 'operator')
    return [`Codex splits a command at ${word} before it tries the rules`, 'Write a rule for one of the commands.'];
  const endEarlier =
    'End the pattern before it, since a pattern matches whatever follows, or list the words that are meant.';
  if (fault === 'wildcard') return [`"${word}" is no wildcard`, endEarlier];
  const each = prefixRulesIn(lines.join('\n'), rule.source).length > 1 ? ', in one rule for each alternative' : '';
  return [`"${word}" is taken as one word`, `Write each word as a string of its own${each}: [${quoteAll(example)}].`];
}

/** There is an edit only where the joined word stands alone in the pattern, and not among alternatives. */
function splitWord({ rule, line, lines, fault, word, example }: SuspectRule): Finding['edits'] {
  if (fault !== 'joined' || /["'\\*|&;<>$]/.test(word)) return undefined;
  const at = lines.findIndex((text) => text.includes(`"${word}"`) || text.includes(`'${word}'`));
  const quote = lines[at]?.includes(`"${word}"`) ? '"' : "'";
  const from = quoteAll([word], quote);
  const to = quoteAll(word.trim().split(/\s+/), quote);
  const after = prefixRulesIn(lines.join('\n').replace(from, to), rule.source);
  const isRight = after.length === 1 && isSameJson(after[0]?.prefix, example);
  return isRight ? [{ file: rule.source, kind: 'replace', line: line + at, from, to }] : undefined;
}
