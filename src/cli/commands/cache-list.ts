import { Cache } from '../../install/cache.js';
import { paragraph, textTable } from '../../report/render/blocks.js';
import { sum } from '../../support/json.js';
import { formatSize } from '../../support/size.js';
import { plural } from '../../support/text.js';
import { type Action, exit } from '../execute.js';
import { printAnswer } from '../output.js';

const action: Action = async (_args, options) => {
  const cache = new Cache();
  const { folder, limit } = cache;
  const versions = cache.list().reverse();
  const bytes = sum(versions.map((entry) => entry.bytes));
  const rows = versions.map((entry) => [
    entry.harness,
    entry.version,
    formatSize(entry.bytes),
    entry.inUse ? 'in use' : entry.lastUsed,
  ]);
  const table = textTable(['Harness', 'Version', 'Size', 'Last used'], rows);
  const total = `${plural(versions.length, 'version')}, ${formatSize(bytes)} of at most ${formatSize(limit)} (PROBE_CACHE_MAX), in ${folder}`;
  printAnswer(options, { folder, bytes, limit, versions }, () => [...table, paragraph(total)]);
  return exit.ok;
};

export default action;
