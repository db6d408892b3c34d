import { pathToFileURL } from 'node:url';
import type { Severity } from '../../core/finding-codes.js';
import type { Place } from '../../core/inspection.js';
import type { UnrunHarness } from '../../core/reach.js';
import { isInHome } from '../../harness/subject.js';
import { sha256, unique } from '../../support/json.js';
import { describeUnrun } from '../targets.js';
import { printable } from './blocks.js';

export interface SarifOrigin {
  /** A file's real path from the top of its repository, where code scanning finds it. `undefined` if it lies outside. */
  pathOf(file: string): string | undefined;
  /** The inspected folder, from the top of its repository. */
  folder: string;
  /** probe's version. */
  version: string;
}

export interface SarifRule {
  severity: Severity;
  means: string;
  help: string;
}

interface SarifResult extends Place {
  code: string;
  severity: Severity;
  message: string;
  /** Names the result in a way that stays the same when its line moves. */
  identity: string;
  /** Set if the ignore list accepts it. */
  accepted?: { reason: string | null };
}

/** Builds a SARIF 2.1.0 log. All targets share one run, because code scanning refuses several runs of one tool in an upload. */
export function sarifLog<Code extends string>(
  found: {
    results: (SarifResult & { code: Code })[];
    rules: Record<Code, SarifRule>;
    notChecked: string[];
    remarks?: string[];
    unrun: UnrunHarness[];
    /** Set if a harness ran, but could not answer. */
    hasFailed?: boolean;
  },
  { folder, pathOf, version }: SarifOrigin,
) {
  const codes = unique(found.results.map(({ code }): Code => code));
  const results = found.results.map(({ code, severity, file, line, message, identity, accepted }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    message: { text: plainText(message) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: locationOf(file, pathOf(file)),
          region: { startLine: Math.max(line, 1) },
        },
      },
    ],
    partialFingerprints: { 'probeFinding/v1': sha256(`${folder}\n${identity}`) },
    ...(accepted && {
      suppressions: [
        { kind: 'external', status: 'accepted', ...(accepted.reason && { justification: printable(accepted.reason) }) },
      ],
    }),
  }));
  const rules = codes.map((code) => ruleOf(code, found.rules[code]));
  const notChecked = [...found.unrun.map(describeUnrun), ...found.notChecked];
  const remarks = [...unique(notChecked).map((sentence) => `Not checked: ${sentence}`), ...(found.remarks ?? [])];
  const toolExecutionNotifications = remarks.map((text) => ({ level: 'note', message: { text: plainText(text) } }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'probe', version, rules } },
        invocations: [
          { executionSuccessful: found.unrun.length === 0 && !found.hasFailed, toolExecutionNotifications },
        ],
        results,
      },
    ],
  };
}

/** Code scanning requires both descriptions and the help text. */
const ruleOf = (id: string, { severity, means, help }: SarifRule) => ({
  id,
  shortDescription: { text: plainText(means) },
  fullDescription: { text: plainText(`${means}. probe saw this in a session of the real harness.`) },
  help: { text: plainText(`${means}. ${help}`) },
  defaultConfiguration: { level: severity },
});

/** A file of the home, or a policy elsewhere, has no path in the repository. */
function locationOf(file: string, inRepository: string | undefined) {
  if (inRepository !== undefined) return { uri: uriOf(inRepository), uriBaseId: '%SRCROOT%' };
  return isInHome(file) ? { uri: uriOf(file.slice(2)), uriBaseId: '%HOME%' } : { uri: pathToFileURL(file).href };
}

const uriOf = (file: string): string => file.split('/').map(encodeURIComponent).join('/');

/** In a SARIF message, brackets make a link and braces a placeholder. */
const plainText = (text: string): string =>
  printable(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
