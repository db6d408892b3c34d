import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { stringsIn } from '../../../support/json.js';
import { isSlip } from '../../../support/text.js';
import { sentenceAbout } from '../../guarding.js';
import type { Rule } from '../../inspector.js';
import { aboutFile } from '../../shared/findings.js';
import { readFrontMatter, renameKey } from '../../shared/prose/front-matter.js';
import { brokenImportFinding, checkImport, hasArrived } from '../../shared/prose/import-faults.js';
import type { Import } from '../../shared/prose/imports.js';
import { findInstructionFaults } from '../../shared/prose/instruction-faults.js';
import { saveAsUtf8Mend } from '../../shared/prose/skill-faults.js';
import { spell } from '../../subject.js';
import { isReadAtStart } from '../config/instructions.js';
import type { CopilotSurvey } from '../config/survey.js';
import { instructionItems, uncopiedImports } from './instruction-states.js';

/** Finds instructions that don't reach the model, or that reach it in sessions that they weren't meant for. */
export const instructionsRule: Rule<CopilotSurvey> = {
  codes: ['import-broken', 'rule-unscoped', 'not-loaded'],
  check(survey, { sessions: [{ trial }] }) {
    const items = instructionItems(survey, trial);
    const sent = items.filter(({ state }) => state === 'offered');
    const loaded = sent.map(({ file }) => file);
    // An @path from the repository's top, to a file that Copilot brings in by itself, only points the model there.
    const isPointer = ({ written }: Import) =>
      items.some(
        ({ file, state }) =>
          file === spell(survey, path.posix.normalize(written)) && /^(offered|on demand)$/.test(state),
      );
    const missing = survey.imports.filter(
      (item) => loaded.includes(item.file) && !hasArrived(item, loaded, survey) && !isPointer(item),
    );
    const scoped = sent.filter(({ file }) => /\.instructions\.md$/i.test(file) && isReadAtStart(file));
    const textOf = (file: string) => survey.texts.get(file) ?? '';
    return {
      findings: [
        ...missing.flatMap((item) =>
          item.leadsOut ? refusedImport(item) : checkImport(item, loaded, survey, item.file),
        ),
        ...findInstructionFaults({ title: 'Copilot', names: [], survey, sent: scoped, trial }),
        ...scoped.flatMap(({ file }) => findIgnoredScope(file, textOf(file))),
        ...items.flatMap(({ file }) => (isReadAtStart(file) && textOf(file).includes('\0') ? utf16Finding(file) : [])),
      ],
      notChecked: [
        ...sentenceAbout(
          items.flatMap(({ file, state }) => (state === 'not checked' ? file : [])),
          (list) => `Whether Copilot reads ${list}: the first request doesn't hold the text as it is written.`,
        ),
        ...sentenceAbout(
          uncopiedImports(survey, items),
          (list) => `The imports of ${list}: without --trust, the copy holds only prose.`,
        ),
      ],
    };
  },
};

/** Copilot refuses an import that starts with ~ or /. In a file that other harnesses read, it may be meant for them. */
function refusedImport(item: Import): Finding | [] {
  const { file, written, standsAlone } = item;
  if (!file.endsWith('/copilot-instructions.md') || !standsAlone || !/^(~?\/).*\.\w+$/.test(written)) return [];
  const why = 'Copilot takes no path that starts with ~ or /';
  return brokenImportFinding({ ...item, bare: written }, why, `Write the path from the folder of ${file}.`);
}

function findIgnoredScope(file: string, text: string): Finding | [] {
  const { values, lineOf } = readFrontMatter(text);
  const isScopeKey = (key: string) =>
    isSlip(key, 'applyTo') || /^(globs?|applies[-_]?to|file[-_]?patterns?)$/i.test(key);
  const isNarrow = (key: string) =>
    stringsIn(values[key]).some((glob) => /[*/.]/.test(glob)) &&
    !stringsIn(values[key]).some((glob) => /(^|,)\s*(\*\*?|\*\*\/\*)\s*(,|$)/.test(glob));
  const key = Object.keys(values).find((one) => isScopeKey(one) && isNarrow(one));
  if (key === undefined || values.alwaysApply === true || (key !== 'applyTo' && 'applyTo' in values)) return [];
  const line = lineOf(key);
  return {
    code: 'rule-unscoped',
    file,
    line,
    subject: key,
    cause: key,
    message: `${key} has no effect, so these instructions are sent in every session.`,
    evidence: 'The first request holds the whole file.',
    ...(key === 'applyTo'
      ? { fix: 'Open the file with its front matter, between two lines of ---.' }
      : { fix: 'Write applyTo.', edits: renameKey(file, line, key, 'applyTo') }),
  };
}

const utf16Finding = (file: string): Finding => ({
  ...aboutFile('not-loaded', file),
  message: "The model can't read these instructions, because the file is saved as UTF-16.",
  evidence: "The first request doesn't hold its words.",
  ...saveAsUtf8Mend(file),
});
