import type { Places } from '../../inspector.js';
import { anyPlaceOf, definitionsIn, dotFolder, skillsFolder } from '../../shared/config/start-places.js';

const inGithub =
  /\.github\/((skills|agents|instructions|hooks|extensions|plugin)\/|copilot\/settings(\.local)?\.json$|(mcp|lsp)\.json$|copilot-instructions\.md$)/;
/** What Copilot reads of other harnesses' configuration. */
const borrowed =
  /\.agents\/skills\/|\.claude\/((skills|agents|commands|rules)\/|settings(\.local)?\.json$)|\.mcp\.json$|(AGENTS|CLAUDE|GEMINI)\.md$/;

// A home may be kept under any name, so its stores are known by their own names too. config.json holds the login's token.
const anywhere = /session-store\.db[^/]*|command-history-state\.json|mcp-(oauth-config|secrets)/;
const inHome =
  /config\.json[^/]*|(history-)?session-state|logs|ide|pkg|run|plugin-data|providers\.json|data\.db[^/]*|[^/]*(token|secret|credential|auth)[^/]*/;

export const places: Places = {
  configuration: new RegExp(`(^|/)(${inGithub.source}|${borrowed.source})`),
  readAtStart: anyPlaceOf(
    '(AGENTS|CLAUDE|GEMINI)\\.md|\\.mcp\\.json',
    dotFolder('agents', skillsFolder),
    dotFolder('claude', 'settings(\\.local)?\\.json', skillsFolder, definitionsIn('agents|commands|rules', 'md')),
    dotFolder(
      'github',
      'copilot-instructions\\.md|(mcp|lsp)\\.json',
      'hooks(/[^/]+\\.json)?|copilot(/settings(\\.local)?\\.json)?',
      skillsFolder,
      'extensions(/[^/]+(/extension\\.[cm]?js)?)?',
      definitionsIn('agents', 'md'),
      definitionsIn('instructions', 'instructions\\.md'),
    ),
  ),
  secrets: new RegExp(`(^|/)(${anywhere.source}|\\.copilot[^/]*/(${inHome.source}))(/|$)`),
  stateFolder: {
    usual: '.copilot',
    variable: 'COPILOT_HOME',
    marks: [
      ['config.json', 'session-state'],
      ['config.json', 'session-store.db'],
      ['config.json', 'installed-plugins'],
      ['config.json', 'mcp-config.json'],
    ],
  },
};
