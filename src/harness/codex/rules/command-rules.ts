import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { groupBy } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import type { Rule } from '../../inspector.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { rowWith } from '../../shared/session/stand-in-row.js';
import type { CodexSurvey } from '../config/survey.js';
import { type PrefixRule, prefixRulesIn, ruleLineOf, ruleStarts } from '../routes/prefix-rules.js';
import { couldNotAsk } from './experiment.js';

/** A `prefix_rule` that doesn't match the command that it names. */
export const commandRule: Rule<CodexSurvey> = {
  codes: ['rule-ineffective'],
  experiments: ({ ruleFiles }) => [examplesRow(ruleFiles.flatMap(suspectsIn)) ?? []].flat(),
  check({ ruleFiles }, trials) {
    const suspects = ruleFiles.flatMap(suspectsIn);
    const isShown = trials.get(rowId) !== undefined;
    const computed = ruleFiles.filter(
      ({ file, text }) => groupBy(prefixRulesIn(text, file), ({ keys }) => `${keys}`).size < ruleStarts(text).length,
    );
    return {
      findings: isShown ? suspects.map(toFinding) : [],
      notChecked: [
        ...(suspects.length > 0 && !isShown ? [couldNotAsk('The patterns of the command rules', trials)] : []),
        ...(computed.length > 0
          ? [`The rules in ${listSome(computed.map(({ file }) => file))} whose pattern is computed.`]
          : []),
      ],
    };
  },
};

interface Suspect {
  source: ConfigFile;
  rule: PrefixRule;
  line: number;
  /** The rule's own lines. */
  lines: string[];
  fault: 'joined' | 'wildcard' | 'operator';
  word: string;
  /** A command that the rule was written for. */
  example: string[];
}

const subcommanded =
  /^(git|gh|glab|p?npm|yarn|bunx?|npx|uv|pip3?|poetry|cargo|go|dotnet|docker(-compose)?|podman|kubectl|terraform|tofu|pulumi|helm|aws|az|gcloud|fly|vercel|wrangler|firebase|supabase|prisma|rails|brew|apt(-get)?|systemctl|make|sudo)$/;
/** After these subcommands, a word is no message or search. */
const takesNames = /^(push|pull|reset|compose|prisma|system|volume|db|migrate|s3)$/;
const takesText = /^(echo|printf|[ef]?grep|rg|sed|awk|jq|ssh|watch|osascript)$/;
const takesFiles = /^(rm|add|chmod|chown|ls|cp|mv|du|checkout|restore)$/;

/** A word may hold spaces, as a message, a script or a path does. These can only be several words of the command. */
function isJoined(word: string, index: number, prefix: string[]): boolean {
  const [program = '', before = ''] = [prefix[0], prefix[index - 1]];
  if (index === 0) return /^(\.\/[\w./-]+|\/(usr\/)?s?bin\/\w+|[\w.@+-]+)\s/.test(word) && !/\.(exe|app)\b/i.test(word);
  if (!/\s/.test(word.trim()) || takesText.test(program)) return false;
  if (/^--?[a-z][\w-]*\s/i.test(word)) return !/^(-\w*[cem]|-command|--(?!force|hard)[\w-]+)$/i.test(before);
  return (
    (index === 1 || (index === 2 && takesNames.test(before))) &&
    subcommanded.test(program) &&
    /^[a-z][\w:-]*\s/.test(word)
  );
}

/** After an option, or for a program that takes files, a star may be meant as it is typed. */
const isWildcard = (word: string, index: number, prefix: string[]): boolean =>
  /^(\S*[^/])?\*$/.test(word) &&
  !/^-/.test(prefix[index - 1] ?? '') &&
  !prefix.slice(0, index).some((other) => takesFiles.test(other) || takesText.test(other));

function faultOf(prefix: string[]): Pick<Suspect, 'fault' | 'word' | 'example'> | undefined {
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

function suspectsIn(source: ConfigFile): Suspect[] {
  const { file, text } = source;
  const rules = prefixRulesIn(text, file);
  const suspects = rules.flatMap((rule) => {
    const found = faultOf(rule.prefix);
    const isCovered = (other: PrefixRule) =>
      `${other.keys}` === `${rule.keys}` && other.prefix.every((word, index) => found?.example[index] === word);
    if (!found || rules.some(isCovered)) return [];
    const place = Number(rule.keys[0]);
    const [start = 0, end] = ruleStarts(text).slice(place);
    const written = text.slice(start, end);
    // Codex has checked a rule's own examples, which show what its author meant.
    if (/^[^#\n]*\bmatch\s*=\s*\[\s*[^\s\]]/m.test(written)) return [];
    return { source, rule, line: ruleLineOf(text, place), lines: written.split('\n'), ...found };
  });
  return [...groupBy(suspects, ({ rule }) => `${rule.keys}`).values()].map(([first]) => first);
}

const rowId = 'examples of the command rules';

/** Codex checks a rule's examples as it starts, so no command has to run. */
function examplesRow(suspects: Suspect[]): Row | undefined {
  const lines = suspects.map(
    ({ rule, example }) =>
      `prefix_rule(pattern=${JSON.stringify(rule.prefix)}, not_match=[${JSON.stringify(example)}])`,
  );
  return lines.length > 0 ? rowWith(rowId, { 'home/.codex/rules/tried.rules': lines.join('\n') }) : undefined;
}

const asList = (words: string[], quote = '"'): string => words.map((word) => `${quote}${word}${quote}`).join(', ');

function toFinding(suspect: Suspect): Finding {
  const { source, rule, line, fault, word, example } = suspect;
  const hasOthers = prefixRulesIn(suspect.lines.join('\n'), rule.source).length > 1;
  const [why, fix] = {
    joined: [
      `"${word}" is taken as one word`,
      `Write each word as a string of its own${hasOthers ? ', in one rule for each alternative' : ''}: [${asList(example)}].`,
    ],
    wildcard: [
      `"${word}" is no wildcard`,
      'End the pattern before it, since a pattern matches whatever follows, or list the words that are meant.',
    ],
    operator: [`Codex splits a command at ${word} before it tries the rules`, 'Write a rule for one of the commands.'],
  }[fault] as [string, string];
  return {
    code: 'rule-ineffective',
    file: source.file,
    line,
    subject: rule.text,
    message: `The rule doesn't match what it names: ${why}.`,
    evidence: `Codex confirmed that the pattern does not match \`${example.join(' ')}\`.`,
    fix,
    cause: fault,
    ...(rule.decision !== 'allow' && { severity: 'error', edits: splitWord(suspect) }),
  };
}

/** Only where the word stands alone in the pattern, and not among alternatives. */
function splitWord({ source, rule, line, lines, fault, word, example }: Suspect): Finding['edits'] {
  if (fault !== 'joined' || /["'\\*|&;<>$]/.test(word)) return undefined;
  const at = lines.findIndex((text) => text.includes(`"${word}"`) || text.includes(`'${word}'`));
  const quote = lines[at]?.includes(`"${word}"`) ? '"' : "'";
  const [from, to] = [asList([word], quote), asList(word.trim().split(/\s+/), quote)];
  const after = prefixRulesIn(lines.join('\n').replace(from, to), rule.source);
  const isRight = after.length === 1 && JSON.stringify(after[0]?.prefix) === JSON.stringify(example);
  return isRight ? [{ file: source.file, kind: 'replace', line: line + at, from, to }] : undefined;
}
