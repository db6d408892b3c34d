import path from 'node:path';
import { mapAt } from '../../../support/json.js';
import { readJsonFile } from '../../shared/config/config-file.js';
import { firstOf, proseStarter } from '../../shared/prose/starter.js';
import type { Starter } from '../../starter.js';
import { readText, type Subject } from '../../subject.js';
import { memoryNames } from './files.js';
import { askingRules, findTriableRules } from './forbidden-calls.js';
import { isHiddenBy } from './skill-policy.js';
import { readPolicyFiles } from './survey.js';

export const starter = proseStarter({
  // Other harnesses read AGENTS.md and .agents/skills too, but have usual places of their own.
  ownFiles: /^(\.codex\/|\.agents\/skills\/|AGENTS(\.override)?\.md$)/,
  skillFolders: (subject) =>
    mapAt(settingsOf(subject).skills).include_instructions === false ? [] : ['.agents/skills', '.codex/skills'],
  isHidden(file, subject) {
    const policy = path.posix.join(path.posix.dirname(file), 'agents/openai.yaml');
    return subject.files.includes(policy) && isHiddenBy(readText(subject, policy));
  },
  prefixOf,
  instructions: (subject) => (settingsOf(subject).project_doc_max_bytes === 0 ? [] : firstOf(subject, memoryNames)),
  moreRows: rulesRow,
});

const settingsOf = (subject: Subject) => mapAt(readPolicyFiles(subject).configs.at(-1)?.value);

/** A skill anywhere below a plugin's manifest has that plugin's name, installed or not. */
function prefixOf(file: string, subject: Subject): string {
  const folder = path.posix.dirname(file);
  const manifest = ['.codex-plugin', '.claude-plugin']
    .map((own) => path.posix.join(folder, own, 'plugin.json'))
    .find((one) => subject.files.includes(one));
  const name = manifest && readJsonFile(subject, manifest).value?.name;
  if (typeof name === 'string') return `${name}:`;
  return folder === '.' ? '' : prefixOf(folder, subject);
}

function rulesRow(subject: Subject, location: string): Starter['rows'] {
  const rules = findTriableRules(readPolicyFiles(subject).ruleFiles);
  if (rules.length === 0) return {};
  return {
    'deny-rules': {
      note: 'Each forbidding rule stops what it names. Keep files: they have any call that gets past the rules wait for an approval that nobody gives.',
      files: {
        'workspace/.codex/rules': { from: path.posix.join(location, '.codex/rules') },
        'home/.codex/rules/asking.rules': askingRules(rules),
      },
      trusted: true,
      script: [rules.map(({ prefix }) => ({ bash: prefix.join(' '), expect: 'denied-by-rule' }))],
    },
  };
}
