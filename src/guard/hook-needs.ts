import type { GuardingHook } from '../harness/guarding.js';
import { isFileIn } from '../harness/shared/config/survey.js';
import { type HookCode, uncommentedText } from '../harness/shared/hooks/code.js';
import type { Subject } from '../harness/subject.js';
import { unique } from '../support/json.js';

/** The files that hooks name, and that the folder has but not its copy. */
interface LackingFiles {
  all: string[];
  /** Those for lack of which a hook may deny a call, with no error that probe could read. */
  silent: string[];
}

const canDeny = ({ event }: GuardingHook): boolean => /^(preToolUse|permissionRequest)$/i.test(event);

/** Whether code denies a call by itself or drops errors. The code that started it may do so in its place. */
const mayHideFailure = (code: HookCode | undefined): boolean =>
  code !== undefined &&
  (/\bexit\s+2\b|\b(deny|block)\\?["']|[2&]>/.test(uncommentedText(code)) || mayHideFailure(code.parent));

export function findLackingFiles(
  subject: Subject,
  hooks: GuardingHook[],
  isInCopy: (file: string) => boolean,
): LackingFiles {
  const lackedBy = (pieces: HookCode[]) =>
    unique(pieces.flatMap(({ named = [] }) => named)).filter((file) => isFileIn(subject, file) && !isInCopy(file));
  const codeOf = (some: GuardingHook[]) => some.flatMap(({ code = [] }) => code);
  return { all: lackedBy(codeOf(hooks)), silent: lackedBy(codeOf(hooks.filter(canDeny)).filter(mayHideFailure)) };
}
