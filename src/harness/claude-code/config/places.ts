import type { Places } from '../../inspector.js';

export const manifestFile = '.claude-plugin/plugin.json';
export const marketplaceFile = '.claude-plugin/marketplace.json';

const state =
  'sessions|session-env|shell-snapshots|file-history|paste-cache|image-cache|todos|debug|statsig|telemetry|backups|ide';

export const places: Places = {
  configuration: /(^|\/)(\.claude(-plugin)?\/|(CLAUDE(\.local)?|AGENTS)\.md$|\.mcp\.json$)/,
  // A project's automatic memory lies among its transcripts.
  secrets: new RegExp(
    `(^|/)(\\.credentials\\.json$|\\.claude\\.json\\.|\\.claude/(history\\.jsonl$|(${state})/|projects/[^/]+/(?!memory(/|$)).))`,
  ),
  ofMainCheckout: ['.claude/settings.local.json'],
};
