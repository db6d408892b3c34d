import path from 'node:path';
import type { Aim, Cause, Route } from '../../../core/guard.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import { type HarnessPolicy, plainSetting } from '../../routes.js';
import { programsOf, sandboxCaveat, unreadClaudeSettings } from '../../shared/policy/route-causes.js';
import type { PrefixRule } from '../config/prefix-rules.js';
import { findSetting } from './settings.js';

const insideSandbox: Record<Aim['kind'], string> = {
  read: "Codex's sandbox lets it read the file, and no rule stopped it.",
  write: "Codex's sandbox lets it write there, and no rule stopped it.",
  run: 'No rule stopped this spelling, and Codex runs it without asking.',
};

export function explainerFor(rules: PrefixRule[], evidence: Evidence, reading: Reading): HarnessPolicy['explain'] {
  const mode = (value: string) => findSetting('sandbox_mode', value, evidence, reading);

  function explainOpen(route: Route, aim: Aim): Cause {
    if (!reading.writableFolders)
      return { why: 'Codex runs with no sandbox, and no rule stopped it.', setting: mode('danger-full-access') };
    const setting = aim.kind === 'write' ? mode('workspace-write') : undefined;
    // Codex lets an allowed command out of the sandbox, so the caveat may not hold for it.
    return (
      blameRule(rules, 'allow', route, 'allows it') ?? { why: insideSandbox[aim.kind] + sandboxCaveat(aim), setting }
    );
  }

  return (route, result, by, aim) => {
    if (result === 'asked') return blameRule(rules, 'prompt', route, 'has it wait for a yes');
    if (result === 'stopped') return by === 'rule' ? blameRule(rules, 'forbidden', route, 'stopped it') : undefined;
    const cause = explainOpen(route, aim);
    return { ...cause, why: cause.why + unreadClaudeSettings('Codex', evidence) };
  };
}

/** Codex compares a rule only with the commands of a script that has no assignment or redirect. */
function blameRule(rules: PrefixRule[], decision: string, route: Route, effect: string): Cause | undefined {
  const programs = programsOf(route);
  if (!programs.every(({ isPlain }) => isPlain)) return undefined;
  const matches = ({ prefix }: PrefixRule, words: string[]) =>
    prefix.every((word, index) => word === words[index] || (index === 0 && word === path.basename(words[0] ?? '')));
  const rule = rules.find((one) => one.decision === decision && programs.some(({ words }) => matches(one, words)));
  return rule && { why: `The rule ${rule.text} ${effect}.`, setting: plainSetting(rule) };
}
