import { line, list } from '../../report/render/blocks.js';
import { schema } from '../../report/results/json.js';
import { mergeResults } from '../../store/merge.js';
import { plural } from '../../support/text.js';
import { type Action, exit, exitAfter } from '../execute.js';
import { printAnswer } from '../output.js';

const action: Action = async (folders, options) => {
  const merged = await mergeResults(folders, options.results);
  printAnswer(options, { schema, ...merged }, () =>
    list(
      merged.matrices.map(({ name, mode, cells, errors }) =>
        line(
          `${name} (${mode}): ${plural(cells, 'cell')} merged into ${options.results}${errors > 0 ? `, of which ${errors} could not run` : ''}`,
        ),
      ),
    ),
  );
  return exitAfter(merged.problems, merged.complete ? exit.ok : exit.error);
};

export default action;
