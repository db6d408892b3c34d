import { describeSkip, rootVariable } from '../../core/row.js';
import { type Lockdown, lockDown } from '../../investigate/lockdown.js';
import { findMatrix, selectRow } from '../../matrix/find.js';
import { selectOneHarness } from '../../matrix/rows/select-harness.js';
import { lockdownBlocks } from '../../report/answers/lockdown.js';
import { schema } from '../../report/results/json.js';
import { isSkipped } from '../../run/cell.js';
import { withRunner } from '../../run/runner.js';
import { trialRunner } from '../../run/trials.js';
import { UsageError } from '../../support/errors.js';
import { fromLeaves, merge, unique } from '../../support/json.js';
import { type Action, exit } from '../execute.js';
import { formatJson, prepareOut, printAnswer, tell, writeOut } from '../output.js';
import { oneRowId, runnerOptions } from '../runner-options.js';

const action: Action = async ([name], options, signal) => {
  const matrix = selectOneHarness(findMatrix(name), '--on', options.on);
  const row = selectRow(matrix, oneRowId(options));
  const allow = unique(
    (options.allow ?? [])
      .flatMap((names) => names.split(','))
      .map((skill) => skill.trim())
      .filter(Boolean),
  );
  const { skillTool, title } = matrix.harness;
  const locks = skillTool?.locks;
  if (!locks) throw new UsageError(`${title} has no settings that turn a skill off, so there are none to derive.`);
  const conflict = matrix.harness.launch.conflictIn?.({ ...row, sweep: true, settings: fromLeaves(locks.switches) });
  if (conflict) throw new UsageError(`lockdown adds to the settings of row ${row.id}, and then ${conflict}`);

  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const targets = (await runner.versions.resolve(options.on ?? matrix.versions)).filter(
      (target) => !isSkipped({ row, target }),
    );
    if (targets.length === 0)
      throw new UsageError(`Row ${row.id} ${describeSkip(row)}, so it runs on none of these versions.`);
    if (options.out !== undefined && targets.length > 1)
      throw new UsageError('--out writes the settings of one version. Name it with --on.');
    prepareOut(options.out);
    const versions: Lockdown[] = [];
    for (const target of targets)
      versions.push(await lockDown({ row, allow, target, locks, run: trialRunner(runner, options.trials) }));
    printAnswer(options, { schema, name: matrix.name, row: row.id, allow, versions }, () =>
      lockdownBlocks(matrix, row.id, versions),
    );

    const [only] = versions;
    if (options.out !== undefined && only?.verified) {
      // The harness takes one settings file, so the row's own go in too: together they are what was proved.
      const text = formatJson(merge(row.settings, only.settings));
      await writeOut(options.out, text);
      tell(`Use it with the row's flags: ${locks.usage(options.out)}`);
      if (text.includes(rootVariable))
        tell(`The row's own settings name ${rootVariable}. Put a real path in its place.`);
    }
    if (versions.some(({ error }) => error !== undefined)) return exit.error;
    return versions.every(({ verified }) => verified) ? exit.ok : exit.found;
  });
};

export default action;
