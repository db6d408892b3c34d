import { findHarness, harnesses } from '../../harness/registry.js';
import { countUsage, type ToolUsage, unused } from '../../investigate/usage.js';
import { type Block, heading, paragraph, textTable } from '../../report/render/blocks.js';
import { resolvePath } from '../../support/files.js';
import { plural } from '../../support/text.js';
import { type Action, exitAfter } from '../execute.js';
import { printAnswer } from '../output.js';

const action: Action = async ([named], options, signal) => {
  const harness = findHarness(options.harness);
  const readers = named !== undefined && options.harness === undefined ? harnesses : [harness];
  const counted = await countUsage(
    named === undefined ? harness.transcripts.folder(process.env) : resolvePath(named),
    readers,
    signal,
  );
  const { tool } = options;
  const matching = counted.tools.filter(({ name }) => tool === undefined || name === tool || name.endsWith(`:${tool}`));
  const tools = tool !== undefined && matching.length === 0 ? [unused(tool)] : matching;
  const note = [
    'A zero shows only that these transcripts hold no such call. It does not prove that the tool was never used, or that it was not offered.',
    ...readers.map(({ transcripts }) => transcripts.blindSpots),
  ].join(' ');

  printAnswer(options, { ...counted, tools, note }, () => [
    heading(`${plural(counted.files, 'transcript')} in ${counted.folder}`, 1),
    ...(tools.length > 0 ? toTable(tools) : [paragraph('They hold no tool calls.')]),
    ...(counted.tornLines > 0 ? [paragraph(`Passed over ${plural(counted.tornLines, 'torn line')}.`, 'warn')] : []),
    paragraph(note, 'dim'),
  ]);
  return exitAfter(counted.problems);
};

const toTable = (tools: ToolUsage[]): Block[] =>
  textTable(
    ['Name', 'Kind', 'Attempted', 'Succeeded', 'Last attempt'],
    tools.map(({ name, kind, attempted, succeeded, last }) =>
      [name, kind, attempted, succeeded, last ?? '–'].map(String),
    ),
  );

export default action;
