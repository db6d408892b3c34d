import path from 'node:path';
import { identityOf } from '../inspect/compare.js';
import type { TargetResult } from '../inspect/targets.js';
import { groupBy, sha256, unique } from '../support/json.js';
import { printable } from './blocks.js';
import { nameOf } from './inspection.js';

export interface SarifOrigin {
  /** The inspected folder, from the top of its repository. Code scanning finds files from there. */
  folder: string;
  /** probe's own. */
  version: string;
}

/** SARIF 2.1.0. All targets share one run, because code scanning refuses several runs of one tool in an upload. */
export function inspectionSarif(targets: TargetResult[], { folder, version }: SarifOrigin) {
  const all = targets.flatMap((target) => target.findings.map((finding) => ({ finding, on: nameOf(target) })));
  const codes = unique(all.map(({ finding }) => finding.code));
  const results = [...groupBy(all, ({ finding }) => identityOf(finding))].map(([identity, sightings]) => {
    const { code, file, line, message, evidence, fix } = (sightings.at(-1) ?? sightings[0]).finding;
    const seenOn = unique(sightings.map(({ on }) => on)).join(', ');
    const artifactLocation = { uri: uriOf(path.posix.join(folder, file)), uriBaseId: '%SRCROOT%' };
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: 'warning',
      message: { text: plainText(`${message}\nEvidence, on ${seenOn}: ${evidence}\nFix: ${fix}`) },
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: Math.max(line, 1) } } }],
      partialFingerprints: { 'probeFinding/v1': sha256(`${folder}\n${identity}`) },
    };
  });
  const rules = codes.map((id) => ({ id, shortDescription: { text: `Agent configuration: ${id}` } }));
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

const uriOf = (file: string): string => file.split('/').map(encodeURIComponent).join('/');

/** In a SARIF message, brackets make a link and braces a placeholder. */
const plainText = (text: string): string =>
  printable(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
