import type { Finding } from '../../../core/inspection.js';
import { mapsIn } from '../../../support/json.js';
import type { Rule, RuleResult } from '../../inspector.js';
import { faultIn } from '../config/json-file.js';
import { localSource } from '../config/plugins.js';
import type { ClaudeSurvey } from '../config/survey.js';

/** A marketplace's own file, and the entries that lead nowhere. */
export const marketplaceEntries: Rule<ClaudeSurvey> = { codes: ['plugin-failed'], check: checkMarketplace };

function checkMarketplace({ marketplace, plugins }: ClaudeSurvey): RuleResult {
  if (!marketplace) return { findings: [], notChecked: [] };
  const { file, value } = marketplace;
  const fault = faultIn(marketplace);
  if (fault) {
    const { line, why, fix } = fault;
    const finding: Finding = {
      code: 'plugin-failed',
      file,
      line,
      subject: '',
      message: 'No plugin can be installed from this marketplace.',
      evidence: `It can't be read, because ${why}.`,
      fix,
    };
    return { findings: [finding], notChecked: [] };
  }
  const entries = mapsIn(value?.plugins).map((entry, index) => ({
    name: String(entry.name),
    index,
    prefix: localSource(entry, marketplace),
  }));
  const remote = entries.filter(({ prefix }) => prefix === undefined).map(({ name }) => name);
  return {
    findings: entries
      .filter(({ prefix }) => prefix !== undefined && plugins.every((plugin) => plugin.prefix !== prefix))
      .map(({ name, index, prefix }) => ({
        code: 'plugin-failed',
        file,
        line: marketplace.lineOf(['plugins', index, 'source']),
        subject: name,
        message: `The plugin ${name} can't be installed.`,
        evidence: `There are no files under ${prefix}.`,
        fix: 'Correct its source.',
      })),
    notChecked: remote.length > 0 ? [`Plugins that lie elsewhere: ${remote.join(', ')}.`] : [],
  };
}
