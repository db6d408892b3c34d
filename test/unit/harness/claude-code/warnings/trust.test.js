import test from 'ava';
import { gives, none, project, settings } from './helpers.js';

test(
  'an untrusted folder names what it lost, once',
  gives,
  {
    stderr:
      'Ignoring 1 permissions.allow entry from .claude/settings.json: this workspace has not been trusted. Run Claude Code',
    log: [
      'Dropped 1 project-scoped permissions.allow entry — workspace not yet trusted',
      "Skipping frontmatter hooks for agent 'a': the folder its definition file came from is not trusted (source: projectSettings).",
    ],
    files: { [project]: { permissions: { allow: ['Bash(touch *)'] } } },
  },
  ['untrusted-workspace', settings, 'permissions.allow', /Bash\(touch \*\).*trusted: true/],
  ['untrusted-workspace', none, 'a'],
);
