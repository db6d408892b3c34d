import type { Places } from '../../inspector.js';
import { anyPlaceOf, definitionsIn, dotFolder, skillsFolder } from '../../shared/config/start-places.js';

export const manifestFile = '.claude-plugin/plugin.json';
export const marketplaceFile = '.claude-plugin/marketplace.json';

const state =
  'sessions|session-env|shell-snapshots|file-history|paste-cache|image-cache|todos|debug|statsig|telemetry|backups|ide|worktrees';

export const places: Places = {
  configuration: /(^|\/)(\.claude(-plugin)?\/|(CLAUDE(\.local)?|AGENTS)\.md$|\.mcp\.json$)/,
  readAtStart: anyPlaceOf(
    '(CLAUDE(\\.local)?|AGENTS)\\.md|\\.mcp\\.json',
    dotFolder(
      'claude',
      '(CLAUDE(\\.local)?|AGENTS)\\.md|settings(\\.local)?\\.json',
      skillsFolder,
      definitionsIn('agents|commands|rules|output-styles', 'md'),
    ),
  ),
  // A project's automatic memory lies among its transcripts.
  secrets: new RegExp(
    `(^|/)(\\.credentials\\.json$|\\.claude\\.json\\.|\\.claude/(history\\.jsonl$|\\.claude\\.json$|(${state})/|projects/[^/]+/(?!memory(/|$)).))`,
  ),
  stateFolder: {
    usual: '.claude',
    variable: 'CLAUDE_CONFIG_DIR',
    marks: [
      ['.credentials.json'],
      ['.claude.json', 'projects'],
      ['.claude.json', 'backups'],
      ['projects', 'shell-snapshots'],
    ],
  },
  ofMainCheckout: ['.claude/settings.local.json', '.claude/skills', '.claude/agents', '.claude/commands'],
};
