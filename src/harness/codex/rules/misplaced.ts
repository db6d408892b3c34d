import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { parseMap } from '../../../support/json.js';
import type { MisplacedFile, Rule } from '../../inspector.js';
import { aboutFile } from '../../shared/findings.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import { ruleStarts } from '../config/prefix-rules.js';
import { usualTopKeys } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { parseConfig } from '../config/toml-file.js';
import { standInGap } from './experiments.js';
import { isNamedElsewhere } from './instructions.js';
import { roleName } from './roles.js';

/** Rules, hooks, settings, instructions or an agent that lie in .codex under a name that Codex doesn't read. */
export const misplacedRule: Rule<CodexSurvey> = {
  codes: ['misplaced'],
  experiments: (survey) => standInRows(findMisplaced(survey)),
  check(survey, trials) {
    const misplaced = findMisplaced(survey);
    const trial = trials.get(rowId);
    if (!trial) return { notChecked: misplaced.length > 0 ? [standInGap('The other files in .codex', trials)] : [] };
    const sent = JSON.stringify(trial.evidence.main[0]?.exchange.body);
    const isUnread = ({ inner }: MisplacedCodexFile, index: number) =>
      !sent.includes(markOf(index)) && !trial.reading.warnings.some(({ message }) => message.includes(inner));
    return { findings: misplaced.filter(isUnread).map((one) => toFinding(one, survey)) };
  },
};

interface MisplacedCodexFile extends MisplacedFile<'rules' | 'hooks' | 'settings' | 'agent' | 'instructions'> {
  /** The file's path from .codex. */
  inner: string;
}

const setAsideName =
  /(^|[/._-])(examples?|samples?|templates?|disabled|off|old|archived?|bak|backups?|orig|tests?|fixtures?|drafts?|readme|dist)([/._-]|$)|(^|\/)_|~$/i;

function findMisplaced(survey: CodexSurvey): MisplacedCodexFile[] {
  return [...survey.texts].flatMap(([file, text]) => {
    const [, folder = '', inner] = /^((?:\.\.\/)*\.codex)\/(?!skills\/)(.+)/.exec(file) ?? [];
    if (inner === undefined || isReadOrCopy(file, text, survey)) return [];
    const [kind, to] = guessKind(inner, text, survey) ?? [];
    // An agent may well be named for testing.
    if (!kind || !to || setAsideName.test(kind === 'agent' ? inner.replace(/test/gi, '') : inner)) return [];
    const proper = path.posix.join(folder, to);
    const isReplaced = !/^(rules|instructions)$/.test(kind) && survey.files.includes(proper);
    const isUsed =
      isNamedElsewhere(survey, file, inner) ||
      (/^(agent|instructions)$/.test(kind) && isNamedElsewhere(survey, file, `.codex/${path.posix.dirname(inner)}`));
    return isReplaced || isUsed ? [] : { file, inner, kind, proper };
  });
}

/** Whether Codex reads the file, or another with the same text. */
function isReadOrCopy(file: string, text: string, survey: CodexSurvey): boolean {
  const read = [survey.configs, survey.hookFiles, survey.roles, survey.ruleFiles].flat();
  if (read.some((one) => one.file === file || one.text === text)) return true;
  return (
    text !== '' &&
    survey.instructions.some((one) => !one.file.includes('.codex/') && survey.texts.get(one.file) === text)
  );
}

/** What a file holds, and the path from .codex at which Codex reads such a file. */
function guessKind(
  inner: string,
  text: string,
  { roles }: CodexSurvey,
): [MisplacedCodexFile['kind'], string] | undefined {
  const { name, ext } = path.posix.parse(inner);
  if (/^(|\.(rules?|star|starlark|codexpolicy|policy|txt))$/.test(ext) && ruleStarts(text).length > 0)
    return ['rules', `rules/${name}.rules`];
  if (/^(hooks\/hooks|hook|settings)\.json$/.test(inner) && parseMap(text)?.hooks) return ['hooks', 'hooks.json'];
  const isSet = (key: string) => key.includes('_') && new RegExp(`^[\\s{]*"?${key}"? *[:=]`, 'm').test(text);
  const hasSettings = usualTopKeys.some(isSet) || /^\[mcp_servers\./m.test(text);
  if (/^(config|settings|codex)\.(toml|json|ya?ml)$/i.test(inner) && hasSettings) return ['settings', 'config.toml'];
  const isProse = text.trim() !== '' && !/prefix_rule|execpolicy|\.rules\b/.test(text);
  if (/^rules\/.+\.md$/.test(inner) && isProse && name !== 'AGENTS') return ['instructions', '../AGENTS.md'];
  if (!/^(sub)?agents?\/[^/]+$/.test(inner)) return undefined;
  const values = ext === '.md' ? readFrontMatter(text).values : {};
  const isRole = values.description || (ext === '.toml' && parseConfig(text)?.developer_instructions);
  const isDefined = roles.some((role) => roleName(role) === (values.name ?? name));
  return isRole && !isDefined ? ['agent', `agents/${name}.toml`] : undefined;
}

const rowId = 'other files in .codex';
const markOf = (index: number): string => `probe-stray-${index}-`;

/** If Codex read these files, it would send each Markdown stand-in and complain of each other one. */
function standInRows(misplaced: MisplacedCodexFile[]): Row[] {
  const files = misplaced.map(({ inner }, index) => [
    `workspace/.codex/${inner}`,
    inner.endsWith('.md') ? `---\nname: ${markOf(index)}\ndescription: A stand-in.\n---\nReply.\n` : '= {\n',
  ]);
  return files.length > 0 ? [makeStandInRow(rowId, Object.fromEntries(files))] : [];
}

function toFinding({ file, inner, kind, proper }: MisplacedCodexFile, { files }: CodexSurvey): Finding {
  const found = {
    ...aboutFile('misplaced', file),
    message: `Codex doesn't read the ${kind} in this file.`,
    evidence: `It ${inner.endsWith('.md') ? 'sent nothing of a stand-in' : 'started without a word on a broken stand-in'} in the same place.`,
    cause: `${kind} in ${path.posix.dirname(file)}`,
  } as const;
  if (files.includes(proper) || kind === 'instructions') return { ...found, fix: `Move its text into ${proper}.` };
  const keys = kind === 'agent' ? ', with name, description and developer_instructions' : '';
  const isSameFormat = kind === 'rules' || path.posix.extname(inner) === path.posix.extname(proper);
  if (!isSameFormat) return { ...found, fix: `Write it as TOML in ${proper}${keys}.` };
  // A settings.json may hold more than hooks.
  const canMove = inner !== 'settings.json';
  return {
    ...found,
    fix: `Move it to ${proper}.`,
    ...(canMove && { edits: [{ file, kind: 'move-file', to: proper }] }),
  };
}
