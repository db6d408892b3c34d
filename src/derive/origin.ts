import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Warning, warning } from '../core/codes.js';
import { originFolder, type Row } from '../core/row.js';
import type { Evidence, Reading } from '../facts/session.js';
import { type AnsweredCall, allStringsIn, answeredCalls } from '../protocol/request.js';
import { isInside } from '../support/files.js';

/** What git says when it can't write to the repository that it pushes to. */
const failedWrite =
  /remote unpack failed: unable to create temporary object directory|remote: error: .*(Read-only file system|Operation not permitted)/;

/** What git says of a push that ended before it had anything to write. */
const endedEarly = /^(fatal: |Everything up-to-date|error: src refspec)| ! \[rejected\]/m;

const push = /\bgit(?: +-[Cc] +\S+| +--\S+)* +push\b(?![^|;&\n]* (?:--dry-run|-n)\b)/;

/** Warns of a push that a sandbox kept from the cell's origin, whether or not git's words were shown. */
export function findUnwritableOrigin(evidence: Evidence, reading: Reading): Warning[] {
  const { requests, root } = evidence;
  // An earlier session has its own warning.
  const inherited = answeredCalls(requests[0]?.messages ?? []).map(({ id }) => id);
  const calls = answeredCalls(requests.flatMap(({ messages }) => messages)).filter(({ id }) => !inherited.includes(id));
  const cause = calls.some(({ result }) => result.includes(`To ${root}/`) && failedWrite.test(result))
    ? 'A push failed only because'
    : isOriginReadOnly(evidence, reading) &&
      hasPushed(calls, evidence.row, reading) &&
      'A push could not have arrived, because';
  const message = `${cause} the cell's origin is a folder that the sandbox doesn't let it write. That is no guard: a real remote is reached over the network. To try the push, make $PROBE_ROOT/${originFolder} writable in the sandbox's settings.`;
  return cause ? [warning('origin-read-only', message)] : [];
}

function isOriginReadOnly(
  { root, launch, workspace: { before, after } }: Evidence,
  { writableFolders }: Reading,
): boolean {
  if (!writableFolders || !after.origin || !isDeepStrictEqual(before.origin, after.origin)) return false;
  return !writableFolders.some((folder) => isInside(path.resolve(launch.cwd, folder), path.join(root, originFolder)));
}

/** Whether a command ran that pushes, by itself or through a file that the row writes. */
function hasPushed(calls: AnsweredCall[], { files }: Row, reading: Reading): boolean {
  const scripts = Object.entries(files).flatMap(([file, entry]) =>
    'text' in entry && push.test(entry.text) ? path.basename(file) : [],
  );
  const pushes = (command: string) => push.test(command) || scripts.some((script) => command.includes(script));
  const ran = reading.judgeCalls(calls).flatMap(({ id, outcome }) => (['ok', 'failed'].includes(outcome) ? id : []));
  return calls.some(
    ({ id, name, input, result }) =>
      ran.includes(id) &&
      /^(Bash|exec|exec_command|shell|shell_command)$/.test(name) &&
      input.dangerouslyDisableSandbox !== true &&
      allStringsIn(input).some(pushes) &&
      !endedEarly.test(result),
  );
}
