import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import type { FinishedTrials } from '../../../inspector.js';
import { aboutFile } from '../../../shared/findings.js';
import type { ClaudeMisplacedFile } from '../../config/misplaced.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { definitionsBySession } from '../../inspect/definitions.js';
import { eventsOf, loadedFiles, skillNamesIn } from '../../inspect/observed.js';
import { answersTo, type ClaudeRule } from '../rule.js';

/** A file that reads like configuration, and that no session picked up where it lies. */
export const misplaced: ClaudeRule = {
  codes: ['misplaced'],
  check(survey, trials) {
    const unread = unreadMisplacedFiles(survey, trials);
    return { findings: unread.map((entry) => toFinding(entry, canMove(entry, unread, survey), survey)) };
  },
};

export function unreadMisplacedFiles(survey: ClaudeSurvey, trials: FinishedTrials): ClaudeMisplacedFile[] {
  const loaded = loadedFiles(survey, trials) ?? [];
  return definitionsBySession(survey, trials).flatMap(({ trial, scopes }) => {
    const known = [...skillNamesIn(trial), ...(eventsOf(trial).agents ?? [])];
    const isKnown = ({ name, plugin }: ClaudeMisplacedFile) =>
      known.some((other) => answersTo([other], name) && (!plugin || other.startsWith(`${plugin.name}:`)));
    // A skill of that name that another folder defines says nothing of this file.
    const isDefinedElsewhere = ({ name, file }: ClaudeMisplacedFile) =>
      survey.definitions.some((other) => other.names.includes(name) && baseOf(other.file) !== baseOf(file));
    return survey.misplaced.filter(
      (entry) =>
        scopes.includes(entry.plugin) &&
        !loaded.includes(entry.file) &&
        !(isDefinition(entry.kind) && isKnown(entry) && !isDefinedElsewhere(entry)),
    );
  });
}

const baseOf = (file: string): string => file.split('.claude/')[0] ?? '';
const isDefinition = (kind: ClaudeMisplacedFile['kind']): boolean => ['skill', 'agent', 'command'].includes(kind);

/** Whether the proper place is free, and the file works there as it is, with nothing that it needs left behind. */
function canMove(
  { file, kind, proper }: ClaudeMisplacedFile,
  unread: ClaudeMisplacedFile[],
  { files, imports }: ClaudeSurvey,
): boolean {
  const isTaken = files.includes(proper) || unread.some((other) => other.proper === proper && other.file !== file);
  const isOtherFormat = /\.(ya?ml|mdc|jsonc|json5)$/i.test(file);
  const [from, to] = [path.posix.dirname(file), path.posix.dirname(proper)];
  const hasOwnFolder = kind === 'skill' && path.posix.basename(from) === path.posix.basename(to);
  const leavesFiles = hasOwnFolder && files.some((other) => other !== file && other.startsWith(`${from}/`));
  const leavesImports = imports.some((item) => item.file === file && item.arriving);
  const isNameless = proper.endsWith('/NAME/SKILL.md');
  return !isTaken && !isOtherFormat && !isNameless && (from === to || !(leavesFiles || leavesImports));
}

function toFinding(entry: ClaudeMisplacedFile, isMovable: boolean, survey: ClaudeSurvey): Finding {
  const { file, kind, name, proper, needsPluginRoot } = entry;
  const noun = kind === 'instructions' ? kind : `${kind === 'agent' ? 'an' : 'a'} ${kind}`;
  return {
    ...aboutFile('misplaced', file),
    message: `Claude Code doesn't read this file${kind === 'settings' ? '' : ` as ${noun}`}.`,
    evidence: evidenceFor(kind, name),
    fix: whereToMove(entry, survey),
    edits: isMovable && !needsPluginRoot ? [{ file, kind: 'move-file', to: proper }] : undefined,
  };
}

function whereToMove({ file, proper, needsPluginRoot }: ClaudeMisplacedFile, { files }: ClaudeSurvey): string {
  if (needsPluginRoot)
    return `Put its hooks into ${proper}, and start their paths at $CLAUDE_PROJECT_DIR: only a plugin has CLAUDE_PLUGIN_ROOT.`;
  if (files.includes(proper)) return `Merge it into ${proper}.`;
  return /\.ya?ml$/.test(file) ? `Rewrite it as ${proper}.` : `Move it to ${proper}.`;
}

function evidenceFor(kind: ClaudeMisplacedFile['kind'], name: string): string {
  if (kind === 'instructions') return 'Its text is not in the first request.';
  return isDefinition(kind)
    ? `The session has no ${kind} ${name}.`
    : 'It is none of the files that a session takes its configuration from.';
}
