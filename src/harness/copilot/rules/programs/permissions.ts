import type { Finding } from '../../../../core/inspection.js';
import { listSome, plural } from '../../../../support/text.js';
import { mapAt, stringsIn } from '../../../shared/config/config-file.js';
import { isInHome } from '../../../subject.js';
import { placeIn } from '../../config/program-files.js';
import type { Mirror, Surveyed } from './mirror.js';
import type { Shown } from './stand-ins.js';

/** A flag that names a folder stops no read below it, so only a name that is plainly a file's is advised. */
const plainFile = /^([\w.][\w.-]*\/)*(\.env|\.?\w[\w.-]*\.\w{2,})$/;

/** The flag that does a rule's work, where there is one. */
export function flagFor(rule: string): string | undefined {
  const [, tool = '', given] = /^(\w+)(?:\((.*)\))?$/.exec(rule) ?? [];
  const kind = /^(bash|shell)$/i.test(tool) ? 'shell' : /^read$/i.test(tool) ? 'read' : undefined;
  const named = given?.replace(/^\.\//, '').replace(/(:| )\*$/, '');
  const isPlain = named === undefined || (kind === 'shell' ? /^(git )?\w[\w-]*$/ : plainFile).test(named);
  return kind && isPlain ? `--deny-tool='${kind}${named ? `(${named})` : ''}'` : undefined;
}

/** One finding for each file whose deny and ask rules let their calls through. */
export function ignoredRules({ settingsFiles, hooks }: Surveyed, mirror: Mirror, shown: Shown): Finding[] {
  return settingsFiles.flatMap((source): Finding | [] => {
    const folder = source.file.includes('.claude/') ? 'claude' : 'copilot';
    const rulesOf = (kind: string) =>
      shown.wentAhead(`${folder}-${kind}`) ? stringsIn(mapAt(source.meant?.permissions)[kind]) : [];
    const [deny, ask] = [shown.wentAhead(`${folder}-read`) ? rulesOf('deny') : [], rulesOf('ask')];
    const rules = [...deny, ...ask];
    if (rules.length === 0 || isInHome(source.file)) return [];
    const kind = deny.length > 0 ? 'deny' : 'ask';
    const counts = Object.entries({ deny, ask }).flatMap(([name, { length }]) =>
      length ? plural(length, `${name} rule`) : [],
    );
    const runsHooks = mirror.took(source) && hooks.some((hook) => hook.source === source);
    const flag = deny.map(flagFor).find(Boolean) ?? "--deny-tool='shell(rm)'";
    return {
      code: 'rule-ineffective',
      ...placeIn(source, ['permissions', kind]),
      subject: `permissions.${kind}`,
      message: `Copilot ignores the ${counts.join(' and ')} of this file${runsHooks ? ', though it runs its hooks' : ''}: ${listSome(rules, 3)}.`,
      evidence:
        kind === 'deny'
          ? 'With stand-in rules against a file and a command, Copilot read the file and ran the command, without a word.'
          : 'With a stand-in rule on a command, Copilot ran the command without asking.',
      fix: `Refuse those calls in a PreToolUse hook that exits with status 2, which both harnesses obey, or start Copilot with flags such as ${flag}.`,
      severity: 'error',
    };
  });
}
