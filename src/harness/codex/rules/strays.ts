import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { parseMap } from '../../../support/json.js';
import type { Rule } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { rowWith } from '../../shared/session/stand-in-row.js';
import { parseConfig } from '../config/files.js';
import { usualTopKeys } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { ruleStarts } from '../routes/prefix-rules.js';
import { couldNotAsk } from './experiment.js';
import { isNamedElsewhere } from './instructions.js';
import { roleName } from './roles.js';

/** Rules, hooks, settings, instructions or an agent that lie in .codex under a name that Codex doesn't read. */
export const strayRule: Rule<CodexSurvey> = {
  codes: ['misplaced'],
  experiments: (survey) => straysRows(straysIn(survey)),
  check(survey, trials) {
    const [strays, trial] = [straysIn(survey), trials.get(rowId)];
    if (!trial) return { notChecked: strays.length > 0 ? [couldNotAsk('The other files in .codex', trials)] : [] };
    const sent = JSON.stringify(trial.evidence.main[0]?.exchange.body);
    const isUnread = ({ inner }: Stray, index: number) =>
      !sent.includes(markOf(index)) && !trial.reading.warnings.some(({ message }) => message.includes(inner));
    return { findings: strays.filter(isUnread).map((stray) => toFinding(stray, survey)) };
  },
};

interface Stray {
  file: string;
  /** From .codex. */
  inner: string;
  what: 'rules' | 'hooks' | 'settings' | 'agent' | 'instructions';
  /** Where Codex reads such a file, from .codex. */
  to: string;
}

const isSetAside =
  /(^|[/._-])(examples?|samples?|templates?|disabled|off|old|archived?|bak|backups?|orig|tests?|fixtures?|drafts?|readme|dist)([/._-]|$)|(^|\/)_|~$/i;

function straysIn(survey: CodexSurvey): Stray[] {
  const read = [survey.configs, survey.hookFiles, survey.roles, survey.ruleFiles].flat();
  return [...survey.texts].flatMap(([file, text]) => {
    const [, folder, inner] = /^((?:\.\.\/)*\.codex)\/(?!skills\/)(.+)/.exec(file) ?? [];
    if (
      inner === undefined ||
      read.some((one) => one.file === file || one.text === text) ||
      survey.instructions.some(
        (one) =>
          one.file !== file && !one.file.includes('.codex/') && survey.texts.get(one.file) === text && text !== '',
      )
    )
      return [];
    const stray = kindOf(inner, text, survey);
    if (!stray || isSetAside.test(stray.what === 'agent' ? inner.replace(/test/gi, '') : inner)) return [];
    const isReplaced = !/^(rules|instructions)$/.test(stray.what) && survey.files.includes(`${folder}/${stray.to}`);
    const isUsed =
      isNamedElsewhere(survey, file, inner) ||
      (/^(agent|instructions)$/.test(stray.what) &&
        isNamedElsewhere(survey, file, `.codex/${path.posix.dirname(inner)}`));
    return isReplaced || isUsed ? [] : { file, inner, ...stray };
  });
}

function kindOf(inner: string, text: string, { roles }: CodexSurvey): Pick<Stray, 'what' | 'to'> | undefined {
  const { name, ext } = path.posix.parse(inner);
  if (/^(|\.(rules?|star|starlark|codexpolicy|policy|txt))$/.test(ext) && ruleStarts(text).length > 0)
    return { what: 'rules', to: `rules/${name}.rules` };
  if (/^(hooks\/hooks|hook|settings)\.json$/.test(inner) && parseMap(text)?.hooks)
    return { what: 'hooks', to: 'hooks.json' };
  const setsKey = usualTopKeys.some(
    (key) => key.includes('_') && new RegExp(`^[\\s{]*"?${key}"? *[:=]`, 'm').test(text),
  );
  if (/^(config|settings|codex)\.(toml|json|ya?ml)$/i.test(inner) && (setsKey || /^\[mcp_servers\./m.test(text)))
    return { what: 'settings', to: 'config.toml' };
  if (
    /^rules\/.+\.md$/.test(inner) &&
    text.trim() &&
    !/prefix_rule|execpolicy|\.rules\b/.test(text) &&
    name !== 'AGENTS'
  )
    return { what: 'instructions', to: '../AGENTS.md' };
  const values = ext === '.md' ? readFrontMatter(text).values : {};
  const isRole =
    /^(sub)?agents?\/[^/]+$/.test(inner) &&
    (values.description || (ext === '.toml' && parseConfig(text)?.developer_instructions));
  if (isRole && !roles.some((role) => roleName(role) === (values.name ?? name)))
    return { what: 'agent', to: `agents/${name}.toml` };
  return undefined;
}

const rowId = 'other files in .codex';
const markOf = (index: number): string => `probe-stray-${index}-`;

/** Codex would send each Markdown stand-in, and complain of each other one, if it read them. */
function straysRows(strays: Stray[]): Row[] {
  const files = strays.map(({ inner }, index) => [
    `workspace/.codex/${inner}`,
    inner.endsWith('.md') ? `---\nname: ${markOf(index)}\ndescription: A stand-in.\n---\nReply.\n` : '= {\n',
  ]);
  return files.length > 0 ? [rowWith(rowId, Object.fromEntries(files))] : [];
}

function toFinding({ file, inner, what, to: proper }: Stray, { files }: CodexSurvey): Finding {
  const to = path.posix.join(file.slice(0, -inner.length), proper);
  const isSameFormat = what === 'rules' || path.posix.extname(inner) === path.posix.extname(to);
  const keys = what === 'agent' ? ', with name, description and developer_instructions' : '';
  return {
    code: 'misplaced',
    file,
    line: 1,
    subject: '',
    message: `Codex doesn't read the ${what} in this file.`,
    evidence: `It ${inner.endsWith('.md') ? 'sent nothing of a stand-in' : 'started without a word on a broken stand-in'} in the same place.`,
    fix:
      files.includes(to) || what === 'instructions'
        ? `Move its text into ${to}.`
        : isSameFormat
          ? `Move it to ${to}.`
          : `Write it as TOML in ${to}${keys}.`,
    cause: `${what} in ${path.posix.dirname(file)}`,
    // A settings.json may hold more than hooks.
    ...(isSameFormat &&
      !files.includes(to) &&
      what !== 'instructions' &&
      inner !== 'settings.json' && { edits: [{ file, kind: 'move-file', to }] }),
  };
}
