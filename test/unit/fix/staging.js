import { stage } from '#src/fix/draft.js';
import { Folder } from '#src/fix/folder.js';
import { writeChanges } from '#src/fix/write.js';
import { openCheckout } from '#src/inspect/checkout/open.js';

export const change = (file, from = 'old', to = 'new') => ({ file, kind: 'replace', line: 1, from, to });
export const move = (file, to) => ({ file, kind: 'move-file', to });
export const open = (dir, options = {}) => new Folder(openCheckout(dir, options));
export const stageAll = (folder, ...fixes) =>
  stage(
    folder,
    [],
    fixes.map((edits) => ({ edits: [edits].flat() })),
  );
export const reasons = ({ refused }) => [...refused.values()].map(({ why }) => why);
export function fix(dir, ...fixes) {
  const folder = open(dir);
  const staged = stageAll(folder, ...fixes);
  writeChanges(folder, staged.draft);
  return reasons(staged);
}
