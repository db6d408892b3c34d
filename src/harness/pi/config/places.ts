import type { Places } from '../../inspector.js';
import { anyPlaceOf, definitionsIn, dotFolder, skillsFolder } from '../../shared/config/start-places.js';

// An agent folder may be kept under any name, so most secrets are known by their own names. models.json holds API keys.
const anywhere = /(o|mcp-)?auth\.json(\.migrated)?|agent\/models\.json|\d{4}-\d\d-\d\dT[\d-]+Z_[\w-]+\.jsonl/;

export const places: Places = {
  configuration:
    /(^|\/)(\.pi\/((settings|mcp)\.json$|(APPEND_)?SYSTEM\.md$|(extensions|skills|prompts)\/)|\.agents\/skills\/|(AGENTS(\.override)?|CLAUDE)\.(md|MD)$)/,
  readAtStart: anyPlaceOf(
    '(AGENTS(\\.override)?|CLAUDE)\\.(md|MD)',
    dotFolder('agents', skillsFolder),
    dotFolder(
      'pi',
      '(settings|mcp)\\.json|(APPEND_)?SYSTEM\\.md',
      skillsFolder,
      definitionsIn('prompts', 'md'),
      definitionsIn('extensions', '[jt]s'),
    ),
  ),
  secrets: new RegExp(`(^|/)((${anywhere.source})$|\\.pi/(agent/)?(sessions(/|$)|mcp\\.log))`),
  stateFolder: {
    usual: '.pi/agent',
    variable: 'PI_CODING_AGENT_DIR',
    marks: [
      ['auth.json', 'settings.json'],
      ['auth.json', 'models.json'],
      ['auth.json', 'sessions'],
    ],
  },
};
