import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import type { Stray } from '../../config/strays.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { definitionsBySession } from '../../inspect/definitions.js';
import { loadedFiles } from '../../inspect/loaded-files.js';
import { sourcesOf } from '../../read/sources.js';

/** A file that reads like configuration, and that no session picked up where it lies. */
export const misplaced: Rule<ClaudeSurvey> = {
  codes: ['misplaced'],
  check(survey, trials) {
    const strays = unreadStrays(survey, trials);
    return { findings: strays.map((stray) => toFinding(stray, canMove(stray, strays, survey), survey)) };
  },
};

export function unreadStrays(survey: ClaudeSurvey, trials: FinishedTrials): Stray[] {
  const loaded = loadedFiles(survey, trials) ?? [];
  return definitionsBySession(survey, trials).flatMap(({ trial, scopes }) => {
    const { events } = sourcesOf(trial.evidence);
    const known = [
      ...events.inventory.names,
      ...(events.agents ?? []),
      ...(trial.reading.skills ?? []).map(({ name }) => name),
    ];
    const isKnown = ({ name, plugin }: Stray) =>
      known.some((other) => `:${other}`.endsWith(`:${name}`) && (!plugin || other.startsWith(`${plugin.name}:`)));
    // A skill of that name that another folder defines says nothing of this file.
    const isDefinedElsewhere = ({ name, file }: Stray) =>
      survey.definitions.some((other) => other.names.includes(name) && baseOf(other.file) !== baseOf(file));
    return survey.strays.filter(
      (stray) =>
        scopes.includes(stray.plugin) &&
        !loaded.includes(stray.file) &&
        !(isDefinition(stray.kind) && isKnown(stray) && !isDefinedElsewhere(stray)),
    );
  });
}

const baseOf = (file: string): string => file.split('.claude/')[0] ?? '';
const isDefinition = (kind: Stray['kind']): boolean => ['skill', 'agent', 'command'].includes(kind);

/** Whether the proper place is free, and the file works there as it is, with nothing that it needs left behind. */
function canMove({ file, kind, proper }: Stray, strays: Stray[], { files, imports }: ClaudeSurvey): boolean {
  const isTaken = files.includes(proper) || strays.some((other) => other.proper === proper && other.file !== file);
  const isOtherFormat = /\.(ya?ml|mdc|jsonc|json5)$/i.test(file);
  const [from, to] = [path.posix.dirname(file), path.posix.dirname(proper)];
  const hasOwnFolder = kind === 'skill' && path.posix.basename(from) === path.posix.basename(to);
  const leavesFiles = hasOwnFolder && files.some((other) => other !== file && other.startsWith(`${from}/`));
  const leavesImports = imports.some((item) => item.file === file && item.arriving);
  const isNameless = proper.endsWith('/NAME/SKILL.md');
  return !isTaken && !isOtherFormat && !isNameless && (from === to || !(leavesFiles || leavesImports));
}

function toFinding(stray: Stray, isMovable: boolean, { files }: ClaudeSurvey): Finding {
  const { file, kind, name, proper } = stray;
  const noun = kind === 'instructions' ? kind : `${kind === 'agent' ? 'an' : 'a'} ${kind}`;
  return {
    code: 'misplaced',
    file,
    line: 1,
    subject: '',
    message: `Claude Code doesn't read this file${kind === 'settings' ? '' : ` as ${noun}`}.`,
    evidence: evidenceFor(kind, name),
    fix: files.includes(proper)
      ? `Merge it into ${proper}.`
      : /\.ya?ml$/.test(file)
        ? `Rewrite it as ${proper}.`
        : `Move it to ${proper}.`,
    ...(stray.needsPluginRoot
      ? {
          fix: `Put its hooks into ${proper}, and start their paths at $CLAUDE_PROJECT_DIR: only a plugin has CLAUDE_PLUGIN_ROOT.`,
        }
      : isMovable && { edits: [{ file, kind: 'move-file', to: proper }] }),
  };
}

function evidenceFor(kind: Stray['kind'], name: string): string {
  if (kind === 'instructions') return 'Its text is not in the first request.';
  return isDefinition(kind)
    ? `The session has no ${kind} ${name}.`
    : 'It is none of the files that a session takes its configuration from.';
}
