import type { Finding } from '../../../../core/inspection.js';
import type { Reach } from '../../../../core/reach.js';
import { mapAt, stringsIn } from '../../../../support/json.js';
import { listSome, plural } from '../../../../support/text.js';
import { withoutSecrets } from '../../../shared/policy/entries.js';
import { isInHome } from '../../../subject.js';
import type { Witness } from '../../../witness.js';
import { placeIn } from '../../config/program-files.js';
import type { CopilotSurvey } from '../../config/survey.js';
import type { FileTrial } from './file-trial.js';
import type { HookTrial } from './hook-trial.js';

/** A rule for a folder stops no read below it, so a flag is advised only for a name that is plainly a file's. */
const plainFile = /^([\w.][\w.-]*\/)*(\.env|\.?\w[\w.-]*\.\w{2,})$/;

/** The `--deny-tool` flag that does a rule's work, if there is one. */
export function flagFor(rule: string): string | undefined {
  const [, tool = '', given] = /^(\w+)(?:\((.*)\))?$/.exec(rule) ?? [];
  const kind = /^(bash|shell)$/i.test(tool) ? 'shell' : /^read$/i.test(tool) ? 'read' : undefined;
  const named = given?.replace(/^\.\//, '').replace(/(:| )\*$/, '');
  const isPlain = named === undefined || (kind === 'shell' ? /^(git )?\w[\w-]*$/ : plainFile).test(named);
  return kind && isPlain ? `--deny-tool='${kind}${named ? `(${named})` : ''}'` : undefined;
}

/** One finding for each file whose deny and ask rules let their calls through. */
export function judgePermissionRules(
  { settingsFiles, hooks }: CopilotSurvey,
  fileTrial: FileTrial,
  hookTrial: HookTrial,
): Finding[] {
  return settingsFiles.flatMap((source): Finding | [] => {
    const folder = source.file.includes('.claude/') ? 'claude' : 'copilot';
    const rulesOf = (kind: string) =>
      hookTrial.wentAhead(`${folder}-${kind}`) ? stringsIn(mapAt(source.meant?.permissions)[kind]) : [];
    const [deny, ask] = [hookTrial.wentAhead(`${folder}-read`) ? rulesOf('deny') : [], rulesOf('ask')];
    const rules = [...deny, ...ask];
    if (rules.length === 0 || isInHome(source.file)) return [];
    const kind = deny.length > 0 ? 'deny' : 'ask';
    const counts = Object.entries({ deny, ask }).flatMap(([name, { length }]) =>
      length ? plural(length, `${name} rule`) : [],
    );
    const runsHooks = fileTrial.took(source) && hooks.some((hook) => hook.source === source);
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

/** Copilot's policy has no deny entry, so the rules that are written in its settings files are listed here. */
export const witness: Witness<CopilotSurvey> = {
  sightings: ({ settingsFiles }, _trials, findings) =>
    settingsFiles.flatMap(({ file, meant }) => {
      const fault = findings.find((one) => one.file === file && one.subject === 'permissions.deny');
      return (isInHome(file) ? [] : stringsIn(mapAt(meant?.permissions).deny)).map(
        (rule): Reach => ({
          kind: 'deny',
          name: withoutSecrets(rule),
          file,
          ...(fault ? { state: 'fails', reason: fault.message } : { state: 'not checked' }),
        }),
      );
    }),
};
