import * as z from 'zod';
import { families, fixedFacts } from '../facts/catalogue.js';
import { harnessNames } from '../harness/registry.js';
import { escapeRegex } from '../support/text.js';
import { limits } from './limits.js';

// Shapes only: layer.ts turns what passes into values, so the editor's schema accepts just what the loader does.

const text = z.union([z.string(), z.number(), z.boolean()]);
const listOf = <T extends z.ZodType>(item: T) => z.union([z.array(item), item]);
const mapOf = <T extends z.ZodType>(value: T) => z.record(z.string(), value.nullable());
const key = <T extends z.ZodType>(type: T, description: string) => type.nullish().describe(description);
const texts = listOf(text);
const anything = z.record(z.string(), z.unknown());

export const conditionsSchema = z.strictObject({
  includes: texts.optional().describe('Each is present. * is a wildcard; on a text, a substring.'),
  excludes: texts.optional().describe('None is present.'),
  only: texts.optional().describe('Nothing outside this list is present.'),
  count: z.int().min(0).optional().describe('The length of a list or text.'),
  min: z.number().optional().describe('The least number, or length.'),
  max: z.number().optional().describe('The greatest number, or length.'),
  matches: text.optional().describe('A regex; on a list, some item matches.'),
  observed: z.boolean().optional().describe('false accepts only a fact that was not observed.'),
});

const matcher = z.union([z.array(text), conditionsSchema, text]).meta({ id: 'matcher' });
const familyPattern = `^(${[...families, 'child.'].map(escapeRegex).join('|')}).`;
const expectations = mapOf(matcher).meta({
  id: 'expectations',
  propertyNames: { anyOf: [{ enum: fixedFacts }, { type: 'string', pattern: familyPattern }] },
});

export const stepSchema = z
  .strictObject({
    tool: text.optional().describe('Call this tool.'),
    input: anything.nullish().describe("The tool call's input."),
    skill: texts.optional().describe('Call these skills.'),
    say: text.optional().describe('Answer with this text.'),
  })
  .meta({ id: 'step' });
const script = listOf(listOf(stepSchema)).meta({ id: 'script' });

export const extractSchema = z.strictObject({
  from: text.describe('log, stdout, stderr, request, or a file under the root.'),
  match: text.describe('A line-wise regex; group 1, if there is one, is kept.'),
});

export const rowSchema = z
  .strictObject({
    extends: key(text, "Another row's id."),
    note: key(text, 'A remark for the report.'),
    model: key(text, 'Default: haiku.'),
    prompt: key(texts, 'Text, or a list sent in turn in one session.'),
    tools: key(texts, "[] is none; absent is the harness's default."),
    settings: key(anything, "The harness's settings."),
    skillOverrides: key(anything, 'Short for settings.skillOverrides.'),
    env: key(mapOf(text), 'Environment variables.'),
    flags: key(anything, 'Long flag -> value: true is bare, false absent, a map JSON, and a list repeats the flag.'),
    args: key(texts, 'Raw arguments after the flags.'),
    plugins: key(texts, 'Plugins or extensions to load.'),
    instructions: key(texts, 'Files, or folders with a SKILL.md, to append to the system prompt.'),
    files: key(anything, 'Path under the root -> text, {from: path}, {link: target}, or a map to write as JSON.'),
    setup: key(texts, 'Shell commands to run in the workspace first.'),
    cwd: key(text, 'Where the session starts, under the root. Default: workspace.'),
    script: key(script, "The scripted model's turns, one for each main request."),
    sweep: key(z.boolean(), 'Call every known skill in separate sessions, for skills.callable and skills.denied.'),
    children: key(mapOf(script), 'Brief marker -> the script of the subagent or fork whose prompt holds it.'),
    markers: key(texts, 'Texts to count in what reached the model.'),
    extract: key(mapOf(extractSchema), 'Name -> {from, match}, for the fact extract.<name>.'),
    requires: key(text, 'A semver range; elsewhere the cell is skipped.'),
    timeout: key(z.number().positive().max(limits.timeoutSeconds), 'Seconds. Default: 60.'),
    expect: key(expectations, 'Fact -> matcher.'),
    expectOn: key(mapOf(expectations), 'Semver range -> entries that replace or add to expect on those versions.'),
    expectLive: key(expectations, 'Entries judged only in a live run.'),
  })
  .meta({ id: 'row' });

export const matrixSchema = z.strictObject({
  $schema: key(z.string(), 'For editors; ignored.'),
  name: key(text, "Names the results. Default: the file's stem, or its folder's name for matrix.yaml."),
  title: key(text, "The report's heading."),
  about: key(text, 'Markdown text for the report.'),
  harness: key(z.enum(harnessNames), 'Default: claude-code.'),
  versions: key(texts, 'Exact versions, dist-tags, ranges, "installed" or paths. Default: latest.'),
  defaults: key(rowSchema, 'Row keys that every row starts from.'),
  rows: key(mapOf(rowSchema), 'Id -> row keys, in order.'),
  axes: key(z.record(z.string(), mapOf(rowSchema)), 'Axis -> value name -> row keys. Every combination is run.'),
  exclude: key(listOf(z.record(z.string(), text)), 'Combinations of axis values to leave out.'),
  columns: key(texts, 'Facts to add to the table.'),
  watch: key(texts, 'Facts or globs to add to those that are compared.'),
  ignore: key(texts, 'Facts or globs to take from those that are compared.'),
});

/** The JSON Schema that editors read. */
export const editorSchema = (): string =>
  `${JSON.stringify({ title: 'probe matrix', ...z.toJSONSchema(matrixSchema, { target: 'draft-7' }) }, null, 2)}\n`;
