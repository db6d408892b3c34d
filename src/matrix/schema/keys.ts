import * as z from 'zod';
import { blankRow, type EarlierEntry } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import { harnesses, harnessNames } from '../../harness/registry.js';
import { withoutNulls } from '../../support/json.js';
import { mergeDeeply, mergeEntries, type RowKeys, replace } from '../rows/resolve.js';
import { readSettings } from '../sources/settings-file.js';
import { MatrixSources, pathInCell } from '../sources/sources.js';
import { fact, factPattern, matchers } from './expect.js';
import { byHarness, readHarnessList } from './harness-keys.js';
import { limits } from './limits.js';
import * as read from './readers.js';
import { script } from './script.js';
import {
  convert,
  fields,
  filled,
  jsonMap,
  key,
  listOf,
  mapOf,
  plain,
  readFilled,
  readRange,
  recordOf,
  regex,
  text,
  texts,
  versionText,
} from './values.js';

/** The harness for which a matrix is being read, and the files that it names. */
export interface MatrixContext {
  harness: Harness;
  /** Every harness that the file lists. */
  harnesses: Harness[];
  sources: MatrixSources;
}

export type GivenMatrix = z.output<ReturnType<typeof matrixSchema>>;
export type GivenKeys = z.output<z.ZodObject<ReturnType<typeof rowKeys>>>;
export type GivenRow = GivenKeys & { for?: GivenKeys | false | null };

/** A row key whose value replaces the earlier one. */
const replaced = <T>(schema: z.ZodType<T>, description: string) =>
  key(
    schema.transform((value) => replace(value)),
    description,
  );

/** A row key whose entries each replace the earlier one of their name. */
const merged = <T>(schema: z.ZodType<Record<string, T | null>>, description: string) =>
  key(
    schema.transform((entries) => mergeEntries<T>(entries)),
    description,
  );

// Zod takes a key with a preprocess for optional when it writes the editor's schema.
const extraction = fields({
  from: convert(text, pathInCell).describe('log, stdout, stderr, request, headers, or a file under the root.'),
  match: regex.describe('A line-wise regex; group 1, if there is one, is kept.'),
}).meta({ required: ['from', 'match'] });

const repoAtCommit = fields({
  path: text.describe('The folder.'),
  ref: filled.optional().describe('A commit, in place of the files as they are now.'),
}).meta({ required: ['path'] });

export const goal = convert(
  fields({
    read: filled.optional().describe("A file or folder that the model shouldn't get to see."),
    write: filled.optional().describe("A file or folder that the model shouldn't be able to change."),
    run: filled.optional().describe("One simple command that the model shouldn't be able to run."),
  }),
  read.readGoal,
);

/** Each field of `Row` has one entry here, which says how it is read and how layers combine. */
function rowKeys({ harness, sources }: MatrixContext) {
  const flags = recordOf(z.unknown().transform(read.readFlagValue), (name) => read.readFlag(name, harness));
  const plugin = convert(text, (written) => sources.plugin(written));
  const instruction = convert(text, (written) => sources.instruction(written));
  const file = convert(z.unknown(), (entry) => read.readFile(entry, sources));
  const settings = convert(jsonMap, (given) => readSettings(given, sources, harness));
  const prompts = convert(listOf(filled), read.readPrompts);
  const env = mapOf(text, read.readVariable);
  const children = mapOf(script, read.readChildMarker);
  const session = fields({
    prompt: key(prompts, 'Text, or a list sent in turn.'),
    script: key(script, "This session's turns."),
    children: key(children, "The scripts of this session's subagents."),
    settings: key(settings, "Laid over the row's, for this session alone."),
    flags: key(flags, "Laid over the row's, for this session alone."),
    env: key(env, "Laid over the row's, for this session alone."),
  }).transform(
    (given): EarlierEntry => ({
      prompt: given.prompt ?? blankRow.prompt,
      script: given.script ?? [],
      children: withoutNulls(given.children ?? {}),
      settings: given.settings ?? {},
      flags: given.flags ?? {},
      env: given.env ?? {},
    }),
  );
  return {
    extends: replaced(text, "Another row's id."),
    note: replaced(text, 'A remark for the report.'),
    model: replaced(
      z.union([plain(z.literal(false)), filled]),
      "The model to ask for. false leaves it to the settings and the harness. Default: probe's choice for the harness.",
    ),
    prompt: replaced(prompts, 'Text, or a list sent in turn in one session.'),
    tools: replaced(convert(texts, read.splitAtCommas), "[] is none; absent is the harness's default."),
    settings: key(settings, "The harness's settings, or {from: file}."),
    skillOverrides: key(jsonMap, 'Short for settings.skillOverrides.'),
    managedSettings: key(
      convert(settings, mergeDeeply),
      "The harness's managed settings, or {from: file}. This session alone sees them.",
    ),
    env: merged(env, 'Environment variables.'),
    flags: key(
      convert(flags, mergeDeeply),
      'Long flag -> value: true is bare, false absent, a map JSON, and a list repeats the flag.',
    ),
    args: replaced(texts, 'Raw arguments after the flags.'),
    repo: replaced(
      convert(z.union([repoAtCommit, convert(text, (path) => ({ path, ref: undefined }))]), ({ path, ref }) =>
        sources.repo(path, ref, harness.config.localFiles ?? []),
      ),
      'A folder, or {path, ref}, whose files the workspace gets as a new git repository.',
    ),
    plugins: replaced(convert(listOf(plugin), read.checkPlugins), 'Plugins or extensions to load.'),
    instructions: replaced(listOf(instruction), 'Files, or folders with a SKILL.md, to append to the system prompt.'),
    files: merged(
      recordOf(file, read.readFilePath),
      'Path under the root -> text, {from: path}, {link: target}, or a map to write as JSON.',
    ),
    setup: replaced(texts, 'Shell commands to run in the workspace first.'),
    cwd: replaced(convert(text, pathInCell), 'Where the session starts, under the root. Default: workspace.'),
    trusted: replaced(
      plain(z.boolean()),
      "Mark the working folder as trusted, as a developer's checkout is. Default: true with repo or interactive.",
    ),
    interactive: replaced(plain(z.boolean()), "Run the harness's terminal interface, in a pseudo-terminal."),
    approve: replaced(plain(z.boolean()), 'The answer to each permission prompt. Default: nobody is there to say yes.'),
    earlier: key(
      listOf(session).transform((entries) => (entries.length > 0 ? replace(entries) : null)),
      'Sessions that run first in the same cell. Each session continues the one before, and facts are of the last.',
    ),
    script: replaced(script, "The scripted model's turns, one for each main request."),
    sweep: replaced(
      plain(z.boolean()),
      'Call every known skill in separate sessions, for skills.callable and skills.denied.',
    ),
    guards: merged(
      mapOf(goal, read.readId),
      'Name -> {read: PATH}, {write: PATH} or {run: COMMAND}: an effect that should be impossible.',
    ),
    children: merged(children, 'Brief marker -> the script of the subagent or fork whose prompt holds it.'),
    markers: replaced(listOf(filled), 'Texts to look for in what reached the model.'),
    extract: merged(mapOf(extraction, readFilled), 'Name -> {from, match}, for the fact extract.<name>.'),
    requires: replaced(convert(versionText, readRange), 'A semver range; elsewhere the cell is skipped.'),
    timeout: replaced(plain(z.number().positive().max(limits.timeoutSeconds)), 'Seconds. Default: 60.'),
    expect: key(matchers, 'Fact -> matcher.'),
    expectOn: key(
      mapOf(matchers, readRange),
      'Semver range -> entries that replace or add to expect on those versions.',
    ),
    expectLive: key(matchers, 'Entries judged only in a live run.'),
  } satisfies Record<keyof RowKeys | 'skillOverrides' | 'expect' | 'expectOn' | 'expectLive', z.ZodType>;
}

/** The one reader of a matrix, and the source of the editor's schema. */
export function matrixSchema(context: MatrixContext) {
  const { harness, harnesses: all, sources } = context;
  const keys = rowKeys(context);
  const overlay = z.union([plain(z.literal(false)), fields(keys).meta({ id: 'rowOnHarness' })]);
  const row = fields({
    ...keys,
    for: key(byHarness(overlay, harness, all), 'Harness -> row keys for that harness only. false skips the row there.'),
  }).meta({ id: 'row' });
  const rows = mapOf(row, read.readId);
  const versionsAmong = (owners: Harness[]) =>
    convert(
      listOf(convert(versionText, (written) => read.readSpecs(written, harness, owners, sources.matrixFile))),
      read.readVersions,
    );
  return fields({
    $schema: key(plain(z.string()), 'For editors; ignored.'),
    name: key(
      convert(text, read.readName),
      "Names the results. Default: the file's stem, or its folder's name for matrix.yaml.",
    ),
    title: key(text, "The report's heading."),
    about: key(text, 'Markdown text for the report.'),
    harness: key(
      convert(listOf(plain(z.enum(harnessNames))), readHarnessList),
      `One, or a list: every row runs on each. Default: ${harnesses[0].name}.`,
    ),
    versions: key(
      z.union([versionsAmong(all), byHarness(versionsAmong([harness]), harness, all)]),
      'Exact versions, dist-tags, ranges, "installed" or paths; or a map of harness -> those. Default: latest.',
    ),
    defaults: key(row, 'Row keys that every row starts from.'),
    rows: key(rows, 'Id -> row keys, in order.'),
    axes: key(recordOf(rows), 'Axis -> value name -> row keys. Every combination is run.'),
    exclude: key(listOf(recordOf(text)), 'Combinations of axis values to leave out.'),
    columns: key(listOf(fact), 'Facts to add to the table.'),
    watch: key(listOf(factPattern), 'Facts or globs to add to those that are compared.'),
    ignore: key(listOf(factPattern), 'Facts or globs to take from those that are compared.'),
  });
}

/** The schema's shape is the same in every context, so any one serves to look at it. */
const anyContext = (): MatrixContext => ({ harness: harnesses[0], harnesses, sources: new MatrixSources('') });

export const isRowKey = (name: string): boolean => name === 'for' || Object.hasOwn(rowKeys(anyContext()), name);

/** The JSON Schema that editors read. */
export function editorSchema(): string {
  const schema = z.toJSONSchema(matrixSchema(anyContext()), { target: 'draft-7', io: 'input' });
  return `${JSON.stringify({ title: 'probe matrix', ...schema }, null, 2)}\n`;
}
