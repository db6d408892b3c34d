import { pathToFileURL } from 'node:url';
import { type FindingCode, findingCodes } from '../core/finding-codes.js';
import { isInHome } from '../harness/subject.js';
import { identityOf } from '../inspect/compare.js';
import type { TargetResult } from '../inspect/targets.js';
import { groupBy, sha256, unique } from '../support/json.js';
import { printable } from './blocks.js';
import { nameOf } from './inspection.js';

export interface SarifOrigin {
  /** A file's real path from the top of its repository, where code scanning finds it. `undefined` if it lies outside. */
  pathOf(file: string): string | undefined;
  /** The inspected folder, from that top. */
  folder: string;
  /** probe's own. */
  version: string;
}

/** SARIF 2.1.0. All targets share one run, because code scanning refuses several runs of one tool in an upload. */
export function inspectionSarif(targets: TargetResult[], { folder, pathOf, version }: SarifOrigin) {
  const all = targets.flatMap((target) => target.findings.map((finding) => ({ finding, on: nameOf(target) })));
  const codes = unique(all.map(({ finding }) => finding.code));
  const results = [...groupBy(all, ({ finding }) => identityOf(finding))].map(([identity, sightings]) => {
    const { code, severity, file, line, message, evidence, fix } = (sightings.at(-1) ?? sightings[0]).finding;
    const seenOn = unique(sightings.map(({ on }) => on)).join(', ');
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: severity,
      message: { text: plainText(`${message}\nEvidence, on ${seenOn}: ${evidence}\nFix: ${fix}`) },
      locations: [
        {
          physicalLocation: {
            artifactLocation: locationOf(file, pathOf(file)),
            region: { startLine: Math.max(line, 1) },
          },
        },
      ],
      partialFingerprints: { 'probeFinding/v1': sha256(`${folder}\n${identity}`) },
    };
  });
  const rules = codes.map(ruleOf);
  const toolExecutionNotifications = unique(targets.flatMap(({ notChecked }) => notChecked)).map((sentence) => ({
    level: 'note',
    message: { text: plainText(`Not checked: ${sentence}`) },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'probe', version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  };
}

/** Code scanning requires both descriptions and the help text. */
function ruleOf(id: FindingCode) {
  const { severity, means, help } = findingCodes[id];
  return {
    id,
    shortDescription: { text: plainText(means) },
    fullDescription: { text: plainText(`${means}. probe saw this in a session of the real harness.`) },
    help: { text: plainText(`${means}. ${help}`) },
    defaultConfiguration: { level: severity },
  };
}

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
