import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { unique } from '../../../support/json.js';
import { clip, escapeRegex, slipOf, suggest } from '../../../support/text.js';
import type { Rule, Trials } from '../../inspector.js';
import { lineAt } from '../../shared/config/lines.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import type { PiSurvey } from '../config/survey.js';
import { type ReleaseBehaviour, readReleaseBehaviour, standInRow } from './stand-ins.js';

const brokenTexts = { syntax: 'export default (;\n', factory: 'export const helper = 1;\n' };
type Breakage = keyof typeof brokenTexts;

interface BrokenExtension {
  file: string;
  how: Breakage;
  error?: ReleaseBehaviour['errors'][number];
}

const brokenRow = (how: Breakage): Row =>
  makeStandInRow(`broken-extension-${how}`, { 'workspace/.pi/extensions/broken.ts': brokenTexts[how] });

/** An extension that pi can't load, and a handler for an event that the release doesn't have. None of them is run. */
export const extensionsRule: Rule<PiSurvey> = {
  codes: ['hook-failed', 'hook-matcher'],
  experiments: (survey, done) =>
    survey.extensionTexts.size > 0
      ? [standInRow(survey), ...unique(brokenIn(survey, done).map(({ how }) => how)).map(brokenRow)]
      : [],
  check(survey, trials) {
    if (survey.extensionTexts.size === 0) return {};
    const { events = [] } = readReleaseBehaviour(trials) ?? {};
    const broken = brokenIn(survey, trials).flatMap((extension) => judgeBroken(extension, trials) ?? []);
    const gap = `The events that the extensions handle: pi ${trials.version} doesn't say which it has.`;
    if (events.length === 0) return { findings: broken, notChecked: [gap] };
    const dead = [...survey.extensionTexts].flatMap(([file, text]) => deadHandlers(file, text, events));
    return { findings: [...broken, ...dead] };
  },
};

function judgeBroken({ file, how, error }: BrokenExtension, trials: Trials): Finding | undefined {
  if (!trials.failureOf(brokenRow(how).id)?.recording?.ended.stderr.includes('broken.ts')) return undefined;
  const exportFix = 'Export a function as its default. Move a helper into a folder that has no index.ts.';
  return {
    code: 'hook-failed',
    file,
    line: error?.line ?? 1,
    subject: '',
    message: `pi doesn't start, because this extension ${how === 'syntax' ? "doesn't parse" : 'has no default export'}.`,
    evidence: `${error ? `pi's compiler said: ${clip(error.message, 200)}. ` : ''}With a stand-in that has the same fault, pi exited before its first request.`,
    fix: how === 'syntax' ? 'Correct the syntax.' : exportFix,
  };
}

function brokenIn({ extensionTexts, settings, manifests, files }: PiSurvey, trials: Trials): BrokenExtension[] {
  const { errors = [] } = readReleaseBehaviour(trials) ?? {};
  // A pattern may keep a helper or a draft from being loaded.
  const hasPatterns =
    files.some((file) => /\/extensions\/\.(git|fd)?ignore$/.test(file)) ||
    [...settings, ...manifests].some(({ value }) =>
      /"[!-]/.test(JSON.stringify([value?.extensions, value?.packages, value?.pi])),
    );
  return [...extensionTexts].flatMap(([file, text], index): BrokenExtension | [] => {
    const error = errors[index];
    if (hasPatterns || !/\.[jt]s$/.test(file)) return [];
    if (error) return { file, how: 'syntax', error };
    if (!/^(~\/\.pi\/agent|\.pi)\/extensions\//.test(file)) return [];
    return /\bdefault\b|\bexports\b|\bexport\s*=/.test(text) || text === '' ? [] : { file, how: 'factory' };
  });
}

/** Older releases and forks have these events in place of `session_start`, so an extension may handle both. */
const formerEvent = /^session_(switch|fork|branch)$/;
const commentOrString = String.raw`//.*|/\*[^]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60(?:\\[^]|[^\x60\\])*\x60`;

function deadHandlers(file: string, text: string, events: string[]): Finding[] {
  const handlers = handlersIn(text);
  const handles = (event: string | undefined) => handlers.some((other) => other.event === event);
  return handlers.flatMap(({ event, line, quoted, body }) => {
    const meant = slipOf(event, events);
    if (events.includes(event) || (formerEvent.test(event) && handles('session_start'))) return [];
    const isGuard = /\bblock["']?:\s*true/.test(body);
    const to = meant && !handles(meant) && quoted.replace(event, meant);
    return {
      code: 'hook-matcher',
      severity: isGuard ? 'error' : 'warning',
      file,
      line,
      subject: event,
      message: `The handler for ${event} never runs, because pi has no such event.`,
      evidence: `The release declares ${events.length} events for extensions, and takes any other name in silence.`,
      fix:
        isGuard && !meant
          ? 'Handle "tool_call", which can block a call.'
          : `Write one of its events.${suggest(event, meant ? [meant] : events)}`,
      cause: event,
      ...(to && { edits: [{ file, kind: 'replace', line, from: quoted, to }] }),
    };
  });
}

/** The calls of `on` with a plain name, on the object that pi gives an extension. */
function handlersIn(text: string): { event: string; line: number; quoted: string; body: string }[] {
  const exported = String.raw`(?:export default|module\.exports\s*=)\s*`;
  const named = new RegExp(String.raw`${exported}([\w$]+);?\s*$`, 'm').exec(text)?.[1];
  const start = named ? String.raw`(?:function|const|let|var)\s+${escapeRegex(named)}\b\s*=?\s*` : exported;
  const given = new RegExp(
    String.raw`${start}(?:async\s*)?(?:function\s*[\w$]*\s*)?(?:\(\s*([\w$]+)|([\w$]+)\s*=>)`,
  ).exec(text);
  const typed = [...text.matchAll(/([\w$]+)\s*:\s*ExtensionAPI\b/g)].map(([, name]) => name);
  const names = [given?.[1] ?? given?.[2] ?? 'pi', ...typed].map((name = '') => escapeRegex(name)).join('|');
  const call = String.raw`(?<![\w$.])(?:${names})\.on\(\s*(["'\x60]([\w:. -]+)["'\x60])\s*,`;
  const calls = [...text.matchAll(new RegExp(`${commentOrString}|${call}`, 'g'))].filter(([, quoted]) => quoted);
  return calls.map(({ 0: whole, 1: quoted = '', 2: event = '', index }, place) => ({
    event,
    quoted,
    line: lineAt(text, index + whole.indexOf(quoted)),
    body: text.slice(index, calls[place + 1]?.index),
  }));
}
