import type { Finding } from '../../../../core/inspection.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { shebangOf } from '../../../shared/hooks/code.js';
import { type BashFeature, bashFeatures, bashOnlyIn } from '../../../shared/hooks/syntax.js';
import type { Hook } from '../../config/declared.js';
import { changeCommand, placeInCode } from './edits.js';
import { standInRule } from './stand-in-rule.js';
import type { StandIns } from './stand-ins.js';

/** Syntax of bash in a text that sh reads. */
export const hookShell = standInRule({
  code: 'hook-failed',
  question: 'Which shell hooks get',
  isSuspect: (_hook, code) => code.some((piece) => bashOnlyIn(piece).length > 0),
  check: (hook, code, standIns) => code.flatMap((piece) => checkPiece(hook, piece, standIns)),
});

function checkPiece(hook: Hook, piece: HookCode, { printed }: StandIns): Finding[] {
  const asksForBash = hook.entry.shell === 'bash';
  const [shell, ...numbers] = printed(piece.interpreter === 'sh' ? 'sh' : asksForBash ? 'shell-bash' : 'shell') ?? [];
  const used = bashOnlyIn(piece);
  if (!shell || !/(^|\/)sh$/.test(shell) || !used[0]) return [];
  const has = (feature: BashFeature) => numbers.includes(String(Object.keys(bashFeatures).indexOf(feature)));
  const lacked = used.find(({ feature }) => !has(feature));
  // Any sh may have pipefail, so only the rest says that this machine's is bash.
  const { feature, line } = lacked ?? used.find(({ feature }) => feature !== 'pipefail') ?? {};
  if (!feature) return [];
  const where = piece.file === undefined ? '' : ` (${piece.file}:${line})`;
  return [
    {
      code: 'hook-failed',
      message: lacked
        ? `The ${hook.event} hook uses ${feature}${where}, and is run by sh, which doesn't have that.`
        : `The ${hook.event} hook uses ${feature}${where} under sh. That works here, and fails where sh is dash, as on Debian and Ubuntu.`,
      evidence: `A stand-in${asksForBash ? ' with "shell": "bash"' : ''} ran under ${shell}, which on this machine ${lacked ? 'failed on' : 'took'} ${feature}.`,
      ...(!lacked && { severity: 'note' }),
      ...mendOf(hook, piece),
    },
  ];
}

/** The mend lies where the shell is chosen, which for a sourced file is in the text that takes it in. */
function mendOf(hook: Hook, piece: HookCode): Pick<Finding, 'file' | 'line' | 'subject' | 'fix' | 'edits'> {
  const { file, start, parent, call, text } = piece;
  if (start === 'sourced' && parent) return mendOf(hook, parent);
  const subject = `sh: ${file ?? hook.action}`;
  if (start === 'direct' && file) {
    const [from = ''] = text.split(/\r?\n/);
    const to = '#!/usr/bin/env bash';
    const mended = shebangOf(text)
      ? /^#! ?\S+( sh)?$/.test(from) && to
      : from && !text.includes('#!/') && `${to}\n${from}`;
    const edits = mended ? [{ file, kind: 'replace' as const, line: 1, from, to: mended }] : undefined;
    return { file, line: 1, subject, fix: `Make ${to} the script's first line.`, edits };
  }
  if (!parent || !call)
    return {
      ...hook.commandAt,
      subject,
      fix: 'Move the command into a script whose first line is #!/usr/bin/env bash.',
    };
  const name =
    call.node.type === 'Command' && /(^|\/)sh$/.test(call.node.name?.text ?? '') ? call.node.name : undefined;
  const edits =
    name && parent.start === 'command'
      ? changeCommand(hook, (command) => `${command.slice(0, name.pos)}bash${command.slice(name.end)}`)
      : undefined;
  return {
    ...placeInCode(hook, parent, parent.offset + call.line),
    subject,
    fix: 'Start it with bash, and not sh.',
    edits,
  };
}
