import type { Places } from '../../inspector.js';
import { anyPlaceOf, definitionsIn, dotFolder, skillsFolder } from '../../shared/config/start-places.js';

// A home may be kept under any name, so most secrets are known by their own names.
const anywhere = /auth\.json|(history|session_index|rollout-[^/]*)\.jsonl|(state|logs|memories|goals)_\d+\.sqlite[^/]*/;
const inHome = /(archived_)?sessions|shell_snapshots|log|memories|secrets|worktrees|\.?tmp|\.env/;

export const places: Places = {
  configuration:
    /(^|\/)(\.codex\/(config\.toml$|hooks\.json$|(hooks|rules|agents|skills)\/)|\.codex-plugin\/|\.agents\/(skills|plugins)\/|AGENTS(\.override)?\.md$)/,
  readAtStart: anyPlaceOf(
    'AGENTS(\\.override)?\\.md',
    dotFolder('agents', skillsFolder),
    dotFolder(
      'codex',
      'config\\.toml|hooks\\.json',
      skillsFolder,
      definitionsIn('agents', 'toml'),
      definitionsIn('rules', 'rules'),
    ),
  ),
  secrets: new RegExp(`(^|/)((${anywhere.source})$|\\.codex[^/]*/(${inHome.source})(/|$))`),
  stateFolder: {
    usual: '.codex',
    variable: 'CODEX_HOME',
    marks: [
      ['auth.json', 'config.toml'],
      ['auth.json', 'sessions'],
      ['config.toml', 'sessions'],
    ],
  },
};
