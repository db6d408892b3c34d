import type { Edit } from '../../../../core/edit.js';
import { type HookCode, shebangOf } from '../../../shared/hooks/code.js';
import { type BashFeature, bashFeatures, bashOnlyIn } from '../../../shared/hooks/syntax.js';
import type { Hook } from '../../config/declared.js';
import { changeCommand, placeInCode } from './edits.js';
import { type HookFinding, ifAny, standInRule } from './stand-in-rule.js';
import type { HookStandIns } from './stand-ins.js';

/** A hook that uses bash's syntax in a text that sh reads. */
export const hookShell = standInRule({
  code: 'hook-failed',
  question: 'Which shell hooks get',
  suspect: (_hook, code) => ifAny(code.filter((piece) => bashOnlyIn(piece).length > 0)),
  check: (hook, pieces, standIns) => pieces.flatMap((piece) => checkPiece(hook, piece, standIns)),
});

function checkPiece(hook: Hook, piece: HookCode, { printed }: HookStandIns): HookFinding | [] {
  const asksForBash = hook.entry.shell === 'bash';
  const [shell, ...numbers] = printed(piece.interpreter === 'sh' ? 'sh' : asksForBash ? 'shell-bash' : 'shell') ?? [];
  const used = bashOnlyIn(piece);
  if (!shell || !/(^|\/)sh$/.test(shell)) return [];
  const has = (feature: BashFeature) => numbers.includes(String(Object.keys(bashFeatures).indexOf(feature)));
  const lacked = used.find(({ feature }) => !has(feature));
  // Any sh may have pipefail, so only another feature shows that this machine's sh is bash.
  const { feature, line } = lacked ?? used.find(({ feature }) => feature !== 'pipefail') ?? {};
  if (!feature) return [];
  const where = piece.file === undefined ? '' : ` (${piece.file}:${line})`;
  return {
    message: lacked
      ? `The ${hook.event} hook uses ${feature}${where}, and is run by sh, which doesn't have that.`
      : `The ${hook.event} hook uses ${feature}${where} under sh. That works here, and fails where sh is dash, as on Debian and Ubuntu.`,
    evidence: `A stand-in${asksForBash ? ' with "shell": "bash"' : ''} ran under ${shell}, which on this machine ${lacked ? 'failed on' : 'took'} ${feature}.`,
    ...(!lacked && { severity: 'note' }),
    ...mendOf(hook, piece),
  };
}

/** The mend belongs where the shell is chosen. For a sourced file, that is in the code that sources it. */
function mendOf(hook: Hook, piece: HookCode): Omit<HookFinding, 'message' | 'evidence'> {
  const { file, start, parent, call, text } = piece;
  if (start === 'sourced' && parent) return mendOf(hook, parent);
  const subject = `sh: ${file ?? hook.action}`;
  if (start === 'direct' && file) {
    const [from = ''] = text.split(/\r?\n/);
    const to = '#!/usr/bin/env bash';
    const hasShebang = shebangOf(text);
    const canMend = hasShebang ? /^#! ?\S+( sh)?$/.test(from) : from && !text.includes('#!/');
    const edit: Edit = { file, kind: 'replace', line: 1, from, to: hasShebang ? to : `${to}\n${from}` };
    const edits = canMend ? [edit] : undefined;
    return { file, line: 1, subject, fix: `Make ${to} the script's first line.`, edits };
  }
  if (!parent || !call)
    return { subject, fix: 'Move the command into a script whose first line is #!/usr/bin/env bash.' };
  const name =
    call.node.type === 'Command' && /(^|\/)sh$/.test(call.node.name?.text ?? '') ? call.node.name : undefined;
  const edits =
    name && parent.start === 'command'
      ? changeCommand(hook, (command) => `${command.slice(0, name.pos)}bash${command.slice(name.end)}`)
      : undefined;
  const place = placeInCode(hook, parent, parent.offset + call.line);
  return { ...place, subject, fix: 'Start it with bash, and not sh.', edits };
}
