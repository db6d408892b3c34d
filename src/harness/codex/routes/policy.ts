import path from 'node:path';
import type { Evidence, Reading } from '../../../facts/session.js';
import { ownArguments } from '../../flags.js';
import type { HarnessPolicy } from '../../routes.js';
import { isRuleFile } from '../files.js';
import { type PrefixRule, prefixRulesIn } from './prefix-rules.js';

export function readPolicy(evidence: Evidence, reading: Reading): HarnessPolicy {
  const rules = rulesInForce(evidence, reading);
  return {
    allowed: rules
      .filter(({ decision }) => decision === 'allow')
      .map(({ decision, ...rule }) => ({ ...rule, isOpenEnded: true })),
    agents: [],
    sandbox: reading.writableFolders ? 'on' : 'off',
    explain: () => undefined,
  };
}

function rulesInForce({ row, root, files }: Evidence, { warnings }: Reading): PrefixRule[] {
  if (ownArguments(row).includes('--ignore-rules')) return [];
  const ignored = warnings.filter(({ code }) => code === 'untrusted-workspace').map(({ file }) => file);
  return Object.entries(files).flatMap(([file, text]) =>
    text && isRuleFile(file) && !ignored.includes(file) ? prefixRulesIn(text, path.relative(root, file)) : [],
  );
}
