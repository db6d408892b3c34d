import { lastOfEach } from '../support/json.js';

// Programs act on these codes, and people read the sentence beside them. docs/facts.md lists both tables.

export const warningCodes = {
  'untrusted-workspace': "The folder isn't trusted, so some of the project's configuration was ignored",
  'settings-dropped': 'A whole settings file was ignored',
  'setting-skipped': 'One entry of a settings file was ignored, and the rest holds',
  'rule-ineffective': 'A permission rule can never match',
  'model-overridden': "probe's `--model` beat a model that the configuration names",
  'model-unresolved': "The row's `model` is a short name that was sent as it is",
  'env-overridden': "A settings file's variable would have sent the requests elsewhere, and was left out",
  'hook-failed': 'A hook broke or timed out',
  'command-failed': 'A `/command` prompt failed or is unknown',
  'plugin-failed': 'A plugin did not load',
  'mcp-failed': 'An MCP server did not start',
  'front-matter-invalid': "The front matter of a skill, command or agent didn't parse",
  'listing-over-budget': 'Some skills kept only their names',
  'skill-unlisted': 'A skill file was found and not listed',
  'path-missing': 'A path in the configuration leads nowhere',
  'harness-warning': 'The harness warned of something that has no code of its own',
  'tool-not-offered': 'A name in `tools` was not offered',
  'child-not-started': 'No child got a brief marker',
  'script-unplayed': 'The session ended before its script did, or a child before its own',
  'setup-session': "A `setup` command started a session, which has neither the row's settings nor its script",
  'origin-read-only': "A push failed only because a sandbox keeps the cell's `origin` from being written",
  'prompt-lost': 'A prompt never reached the model',
  'flag-value': 'A bare flag was given a value, as in `restricted: no`',
  'extract-source': "An `extract`'s `from` is probably misspelt",
  'fact-not-asked': "A fact is expected that the row doesn't ask for",
  vacuous: 'A check could not have failed, or probably misses its name by a slip',
  'marker-elsewhere': 'A marker is expected not to be in the last request, and it reached the model in another',
  'tool-deferred': 'A tool is expected not to be offered, and is only deferred: it can still be called',
  'sweep-incomplete': "A sweep can't reach some skill, or any",
  'source-missing': 'A log line, event or listing is missing or reworded, so a fact is `null`',
  'listing-miscounted': "The harness's log counts other skills than the request lists",
  'threads-miscounted': "The harness's log counts other main requests than probe does",
  'request-failed': 'A live request failed and the session went on',
  'price-unknown': 'A live model has no listed price',
  'out-of-date': 'A stored cell no longer answers the matrix',
  uncoded: 'The warning was stored by an earlier probe, which had no codes',
} as const;

export const errorCodes = {
  'install-failed': "The release won't install",
  unavailable: 'The registry, the cache, Node or the live API is not to be had',
  'machine-fault': 'The machine ran out of disk, memory or processes',
  'no-namespace': 'The row needs a private mount namespace, and the machine gives none',
  'no-sandbox': "A command met the harness's own sandbox, which can't start on this machine",
  'setup-failed': 'The cell could not be laid out, or a `setup` or `meanwhile` command failed',
  'flag-rejected': 'The harness has no such flag',
  'cut-short': 'The session timed out, was killed or passed a limit',
  crashed: 'The harness exited with an error, or without a result',
  'api-error': 'The session ended in an API error',
  'no-main-request': 'Nothing was sent to the model',
  'not-continued': 'A session did not continue the earlier one',
  'sweep-failed': "A sweep's own session failed",
  'guard-untried': 'No route of a guard could be tried',
  'check-failed': 'A fact or matcher could not be worked out, as with a regex that never ends',
  uncoded: 'The error was stored by an earlier probe, which had no codes',
} as const;

export type WarningCode = keyof typeof warningCodes;
export type ErrorCode = keyof typeof errorCodes;

export interface Warning {
  code: WarningCode;
  message: string;
  /** The file concerned, as the harness gave its path. A relative one starts at the working folder. */
  file?: string;
  /** The line in `file`, from 1, where the harness gave one. */
  line?: number;
  /** The key, rule, event, command, server, plugin or agent concerned. */
  subject?: string;
  /** The harness's own words, without probe's framing. */
  said?: string;
  /** What the harness proposes, such as the name in its "did you mean". */
  suggestion?: string;
}

/** Why a session's facts can't be trusted. */
export interface SessionError {
  code: ErrorCode;
  message: string;
}

export const warning = (code: WarningCode, message: string): Warning => ({ code, message });

/** Keeps one warning for each message. */
export const distinctWarnings = (warnings: Warning[]): Warning[] => lastOfEach(warnings, ({ message }) => message);
