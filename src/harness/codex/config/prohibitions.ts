import { leavesOf, mapAt } from '../../../support/json.js';
import { shellLine } from '../../../support/text.js';
import type { Prohibition, Prohibitions } from '../../guarding.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { absolutePathOf, type RealFolders, realFoldersOf } from '../../shared/config/real-paths.js';
import type { Subject } from '../../subject.js';
import { workspaceName } from './guarded-settings.js';
import { prefixRulesIn, ruleLineOf } from './prefix-rules.js';
import { readPolicyFiles } from './survey.js';
import { tomlLineOf } from './toml-file.js';

export function prohibitions(subject: Subject): Prohibitions {
  const where = realFoldersOf(subject);
  const { configs, ruleFiles } = readPolicyFiles(subject);
  const stated = [...configs.flatMap((config) => deniedPaths(config, where)), ...ruleFiles.flatMap(forbiddenCommands)];
  return { stated, scripts: [] };
}

const forbiddenCommands = ({ file, text }: ConfigFile): Prohibition[] =>
  prefixRulesIn(text, file)
    .filter(({ decision }) => decision === 'forbidden')
    .map((rule) => ({
      at: { file, line: ruleLineOf(text, rule), text: rule.text },
      kind: 'run',
      pattern: `${shellLine(rule.prefix)} *`,
    }));

/** An entry's key is a path, or a table of the paths in a folder. `:workspace_roots` is the working folder. */
function deniedPaths({ file, text, value }: ConfigFile, where: RealFolders): Prohibition[] {
  return leavesOf(mapAt(value?.permissions), ['permissions']).flatMap(({ path: keys, value: access }) => {
    const [, , table, outer = '', inner = '.'] = keys;
    if (table !== 'filesystem' || !/^(deny|none)$/.test(String(access))) return [];
    const at = { file, line: tomlLineOf(text, keys), text: `"${keys.at(-1)}" = "${access}"` };
    const folder = workspaceName.test(outer) ? '.' : outer;
    if (folder.startsWith(':')) return { at, pattern: '' };
    return { at, kind: 'read' as const, pattern: absolutePathOf(where, inner, absolutePathOf(where, folder)) };
  });
}
