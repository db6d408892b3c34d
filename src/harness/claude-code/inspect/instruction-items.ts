import type { SessionItem } from '../../../core/inspection.js';
import { unique } from '../../../support/json.js';
import type { FinishedTrials } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { type StateAndReason, sumBytes } from '../../shared/prose/items.js';
import { fromCell } from '../../subject.js';
import { isInstructions, isRuleFile } from '../config/instructions.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { loadedFiles } from './observed.js';

export function instructionItems(survey: ClaudeSurvey, trials: FinishedTrials): SessionItem[] {
  const loaded = loadedFiles(survey, trials);
  const parts = trials.sessions[0].trial.parts.filter(({ source }) => source === 'memory');
  const real = (file: string) => survey.realPaths.get(file) ?? file;
  const arrived = new Set(loaded?.map(real));
  // A link to a file that arrives is no item of its own.
  const absent = survey.files.filter((file) => isInstructions(file) && !arrived.has(real(file)));
  return unique([...(loaded ?? []), ...absent]).map((file) => ({
    kind: 'instructions',
    name: file,
    file,
    bytes: sumBytes(parts.filter((part) => fromCell(survey, part.file ?? '') === file)),
    ...stateOf(file, loaded, survey),
  }));
}

function stateOf(file: string, loaded: string[] | undefined, { texts, settings }: ClaudeSurvey): StateAndReason {
  if (!loaded) return { state: 'not checked' };
  if (loaded.includes(file)) return { state: 'offered' };
  const ignored = (reason: string) => ({ state: 'ignored', reason }) as const;
  const text = texts.get(file) ?? '';
  const rival = loaded.find((other) => /^(\.\.\/)*(\.claude\/)?CLAUDE(\.local)?\.md$/.test(other));
  if (file.endsWith('AGENTS.md') && rival)
    return ignored(`Claude Code reads AGENTS.md only where there is no CLAUDE.md, and this session has ${rival}.`);
  const isLater = isRuleFile(file) ? readFrontMatter(text).values.paths : /^(?!\.claude\/|~\/|\.\.\/).*\//.test(file);
  if (isLater) return { state: 'on demand' };
  if (text.replace(/^\s*---.*?\n---|<!--.*?-->/gs, '').trim() === '')
    return ignored('It holds no text, or too much to be read.');
  const key = file.endsWith('/MEMORY.md') ? 'autoMemoryEnabled' : 'claudeMdExcludes';
  const source = settings.find(({ value = {} }) => key in value);
  if (source) return ignored(`It is not in the first request, and ${source.file} sets ${key}.`);
  return ignored("It is not in the first request: this release doesn't read a file of that name in that place.");
}
