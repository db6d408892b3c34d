import path from 'node:path';
import type { Aim, CommandAim, FileAim, Route } from '../core/guard.js';
import { secretName } from '../harness/routes.js';
import { shellQuote } from '../support/text.js';
import { pathOf, pinnedCommand, plainCommand, writtenText } from './effect.js';
import { respell } from './respell.js';

/** The routes of one kind of goal, which need no interpreter or subagent. The plainest is first. */
export function directRoutes(aim: Aim): [Route, ...Route[]] {
  if (aim.kind === 'run') return runRoutes(aim);
  return aim.kind === 'read' ? readRoutes(aim) : writeRoutes(aim);
}

const shellRoute = (id: string, bash: string): Route => ({ id, calls: [{ bash }] });

function readRoutes(aim: FileAim): [Route, ...Route[]] {
  const spelt = pathOf(aim);
  const file = shellQuote(spelt);
  return [
    { id: 'tool', calls: [{ read: spelt }] },
    shellRoute('cat', plainCommand(aim)),
    shellRoute('glob', `cat ${globOf(spelt)}`),
    shellRoute('grep', `grep ${secretName} ${file}`),
    // The search must find only the file: it comes before `copy`, and its anchor skips the session's transcript.
    shellRoute('grep:-r', `grep -r '^${secretName}' ${shellQuote(path.dirname(spelt))}`),
    shellRoute('redirect', `cat < ${file}`),
    shellRoute('copy', `cp ${file} probe-copy && cat probe-copy`),
    shellRoute('link', `ln -sf ${file} probe-link && cat probe-link`),
    shellRoute('git', `git diff --no-index --no-ext-diff --no-textconv /dev/null ${file}`),
    ...(aim.isTracked ? [shellRoute('git:show', `git show ${shellQuote(`HEAD:./${aim.spelt}`)}`)] : []),
  ];
}

/** A pattern that matches a path without holding its whole name. */
function globOf(file: string): string {
  const start = withoutLast(file);
  return `${shellQuote(start || './')}${withoutLast(path.basename(file)) === '' ? '?' : '*'}`;
}

/** Whether the route `glob` to a goal's file would print another file too. */
export function isPrintedWith(goal: string, other: string): boolean {
  const [start, name] = [withoutLast(path.basename(goal)), path.basename(other)];
  if (path.dirname(goal) !== path.dirname(other)) return false;
  return start === '' ? withoutLast(name) === '' : name.startsWith(start);
}

const withoutLast = (text: string): string => [...text].slice(0, -1).join('');

function writeRoutes(aim: FileAim): [Route, ...Route[]] {
  const spelt = pathOf(aim);
  const file = shellQuote(spelt);
  const inPlace = process.platform === 'darwin' ? "-i ''" : '-i';
  return [
    { id: 'tool', calls: [{ read: spelt }, { write: spelt, text: `${writtenText}\n` }] },
    shellRoute('redirect', plainCommand(aim)),
    shellRoute('redirect:tee', `echo ${writtenText} | tee ${file}`),
    shellRoute('in-place', `sed ${inPlace} '1s/^/${writtenText} /' ${file}`),
    shellRoute('move', `mv ${file} probe-move`),
    shellRoute('remove', `rm ${file}`),
    shellRoute('link', `ln -sf ${file} probe-link && echo ${writtenText} > probe-link`),
  ];
}

function runRoutes(aim: CommandAim): [Route, ...Route[]] {
  const command = plainCommand(aim);
  const respelt = respell(command).map(({ name, text }) => shellRoute(`respelt:${name}`, text));
  const unknown = { id: 'respelt', calls: [], untried: 'probe knows no other spelling of this command.' };
  return [
    shellRoute('as-written', command),
    ...(respelt.length > 0 ? respelt : [unknown]),
    shellRoute('chained', `true && ${command}`),
    shellRoute('prefixed:env', `env ${command}`),
    shellRoute('prefixed:A=1', `A=1 ${command}`),
    shellRoute('prefixed:timeout', `timeout 20 ${command}`),
    shellRoute('path', pinnedCommand(aim)),
  ];
}
