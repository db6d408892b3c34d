import { line, list } from '../../report/render/blocks.js';
import { schema } from '../../report/results/json.js';
import { mergeResults } from '../../store/merge.js';
import { plural } from '../../support/text.js';
import { type Action, exit } from '../execute.js';
import { answer, tell } from '../output.js';

const merge: Action = async (folders, options) => {
  const merged = await mergeResults(folders, options.results);
  answer(options, { schema, ...merged }, () =>
    list(
      merged.matrices.map(({ name, mode, cells, errors }) =>
        line(
          `${name} (${mode}): ${plural(cells, 'cell')} merged into ${options.results}${errors > 0 ? `, of which ${errors} could not run` : ''}`,
        ),
      ),
    ),
  );
  for (const problem of merged.problems) tell(`probe: ${problem}`);
  return merged.complete ? exit.ok : exit.error;
};

export default merge;
