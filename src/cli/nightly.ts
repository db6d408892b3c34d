import { type Followed, followReleases } from '../investigate/follow.js';
import { findMatrices } from '../matrix/find.js';
import type { Matrix } from '../matrix/model.js';
import { renderMarkdown } from '../report/markdown.js';
import { nightlyBlocks } from '../report/nightly.js';
import { schema } from '../results/format.js';
import { withRig } from '../run/rig.js';
import { type Action, exit } from './execute.js';
import { addStepSummary, printMarkdown, printText, tell, toJson, writeOut } from './output.js';
import { rigOptions } from './rig-options.js';

const nightly: Action = async (names, options, signal) => {
  const matrices = findMatrices(names);
  const settings = rigOptions(options, signal);
  const mode = options.live ? 'live' : 'scripted';
  const followed: (Followed & { matrix: Matrix })[] = [];
  for (const matrix of matrices) {
    followed.push({
      matrix,
      ...(await withRig(matrix, settings, (rig) => followReleases(rig, options.results, options.upTo ?? 'latest'))),
    });
  }

  const blocks = followed.flatMap(({ matrix, night }) => nightlyBlocks(matrix, mode, night));
  const documents = followed.map(({ matrix, night }) => ({
    schema,
    name: matrix.name,
    harness: matrix.harness.name,
    mode,
    ...night,
  }));
  const summary = renderMarkdown(blocks);
  if (options.json) printText(toJson(documents.length > 1 ? documents : documents[0]));
  else printMarkdown(summary);
  addStepSummary(() => blocks);
  if (options.out !== undefined) await writeOut(options.out, summary);
  for (const { acknowledge } of followed) await acknowledge();

  for (const { stopped } of documents) if (stopped) tell(`probe: ${stopped}`);
  if (documents.some(({ stopped, broken, skipped }) => stopped || broken.length + skipped.length > 0))
    return exit.error;
  return documents.some(({ changes }) => changes.length > 0) ? exit.found : exit.ok;
};

export default nightly;
