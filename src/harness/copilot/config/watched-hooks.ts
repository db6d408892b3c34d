import { isMap, type Json, type JsonObject, mapValues } from '../../../support/json.js';
import { shellLine, shellQuote } from '../../../support/text.js';
import { missingCode } from '../../shared/hooks/missing-code.js';
import { shellKeys } from './hooks.js';

const judge = 'process.exit(RegExp(process.argv[1], "m").test(fs.readFileSync(0, "utf8")) ? 1 : 2)';

/**
 * An interpreter that can't open its script exits 2, as a hook that stops a call does, and Copilot drops its stderr. This
 * command reads the stderr itself, and turns that 2 into 1, which Copilot reports as a failure.
 */
const watched = (command: string): string =>
  [
    `{ probe_said=$( (eval ${shellQuote(command)}) 2>&1 >&3 3>&-); } 3>&1`,
    'probe_status=$?',
    '[ "$probe_status" = 2 ] || exit "$probe_status"',
    `printf %s "$probe_said" | ${shellLine([process.execPath, '-e', judge, missingCode.source])}`,
  ].join('\n');

/** Takes an event's list, a group in it, or one hook. */
function watchAll(value: Json): Json {
  if (Array.isArray(value)) return value.map(watchAll);
  if (!isMap(value) || 'args' in value) return value;
  return mapValues(value, (inner, key) => {
    if (key === 'hooks') return watchAll(inner);
    return shellKeys.includes(key) && typeof inner === 'string' && inner.trim() !== '' ? watched(inner) : inner;
  });
}

/** Makes each shell hook that can deny a call fail, and not deny, where some of its code is missing. */
export const withWatchedHooks = (file: JsonObject): JsonObject =>
  isMap(file.hooks)
    ? { ...file, hooks: mapValues(file.hooks, (list, event) => (/^preToolUse$/i.test(event) ? watchAll(list) : list)) }
    : file;
