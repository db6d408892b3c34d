import { groupBy, unique } from '../../../support/json.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { proseStarter } from '../../shared/prose/starter.js';
import type { Starter } from '../../starter.js';
import { readText, type Subject } from '../../subject.js';
import { hookSources, serverSources, surveyPrograms } from './program-survey.js';

export const starter = proseStarter({
  ownFiles: /^\.github\/((skills|agents|instructions|hooks|copilot)\/|(mcp|lsp)\.json$|copilot-instructions\.md$)/,
  skillFolders: () => ['.github/skills', '.agents/skills', '.claude/skills'],
  spellName: (written) => written.replaceAll(' ', '-'),
  moreRows: settingsRow,
  instructions(subject) {
    const always = /^(\.github\/copilot-instructions|AGENTS|CLAUDE|GEMINI)\.md$/;
    const files = subject.files.filter((file) => always.test(file) || isUnscoped(file, subject));
    // Copilot sends a text only once, and doesn't say which of two equal files it came from.
    const byText = groupBy(files, (file) => readText(subject, file).trim());
    return [...byText.values()].flatMap((same) => (same.length === 1 ? same : []));
  },
});

function isUnscoped(file: string, subject: Subject): boolean {
  if (!/^\.github\/instructions\/.+\.instructions\.md$/.test(file)) return false;
  const { applyTo, excludeAgent } = readFrontMatter(readText(subject, file)).values;
  return applyTo === '**' && excludeAgent === undefined;
}

/** The events that every session has, by the name under which a run is recorded. */
const certainEvents: Record<string, RegExp> = {
  sessionStart: /^[sS]essionStart$/,
  userPromptSubmitted: /^(userPromptSubmitted|UserPromptSubmit)$/,
  agentStop: /^(agentStop|Stop)$/,
};

function settingsRow(subject: Subject, repo: string): Starter['rows'] {
  const survey = surveyPrograms(subject);
  if (hookSources(survey).length + serverSources(survey).length === 0) return {};
  const isOff = survey.settingsFiles.some(({ meant }) => meant?.disableAllHooks);
  // A clone of the repository lacks settings.local.json, so its hooks are not expected.
  const running = survey.hooks.filter(
    ({ code, matcher, source }) =>
      code && !matcher && !isOff && !source.meant?.disableAllHooks && !source.file.endsWith('.local.json'),
  );
  const includes = unique(
    running.flatMap(({ event }) => Object.keys(certainEvents).filter((name) => certainEvents[name]?.test(event))),
  );
  return {
    settings: {
      note: `No file of settings, hooks or servers is dropped${includes.length > 0 ? `, and hooks run on ${includes.join(', ')}` : ''}.`,
      repo,
      trusted: true,
      expect: {
        warnings: { excludes: ['settings-dropped'] },
        ...(includes.length > 0 && { 'hooks.fired': { includes } }),
      },
    },
  };
}
