import { Cache } from '../../install/cache.js';
import { line, list, paragraph } from '../../report/render/blocks.js';
import { formatSize, parseSize } from '../../support/size.js';
import { plural } from '../../support/text.js';
import { type Action, exit } from '../execute.js';
import { printAnswer } from '../output.js';

const action: Action = async (_args, options) => {
  const cache = new Cache();
  const limit = options.all ? 0 : options.max === undefined ? cache.limit : parseSize(options.max, '--max');
  const dropped = cache.prune(limit);
  const kept = cache.list();
  printAnswer(options, { folder: cache.folder, limit, dropped, kept }, () => [
    ...list(dropped.map(({ harness, version, bytes }) => line(`${harness} ${version} (${formatSize(bytes)})`))),
    paragraph(`Dropped ${plural(dropped.length, 'version')} to fit ${formatSize(limit)}, and kept ${kept.length}.`),
  ]);
  return exit.ok;
};

export default action;
