import type { Row } from '../../../core/row.js';
import { mapsIn, parseMap, stringsIn } from '../../../support/json.js';
import type { Trials } from '../../inspector.js';
import { requestText } from '../../shared/prose/instruction-faults.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import type { PiSurvey } from '../config/survey.js';

// One session with probe's own extensions and servers. The folder's extensions are in it only as data, to be parsed.

const id = 'stand-ins';
const loggingExtension = (name: string) => `console.error('probe-loaded ${name}');\nexport default () => {};\n`;

/** Prints the events and keys that the release declares, and what its own compiler says of each source. */
const reporter = String.raw`
import fs from 'node:fs';
import { createRequire } from 'node:module';
const program = fs.realpathSync(process.argv[1]);
const top = program.slice(0, program.lastIndexOf('/dist/'));
const read = (file) => (fs.existsSync(top + file) ? fs.readFileSync(top + file, 'utf8') : '');
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const page = read('/docs/settings.md');
const declared = /^export interface Settings \{$[^]*?^\}/m.exec(read('/dist/core/settings-manager.d.ts'))?.[0] ?? '';
const say = (answer) => console.error('probe-answer ' + JSON.stringify(answer));
say({
  events: all(read('/dist/core/extensions/types.d.ts'), /\bon\(\s*event: "(\w+)"/g),
  keys: [...Object.keys(JSON.parse(read('/schemas/settings.schema.json') || '{}').properties ?? {}), ...all(declared, /^ {4}(\w+)\??:/gm)],
  homeKeys: all(page, /^\| \W(\w+)\W \|.*Can only be set in agent-directory/gm),
});
export default () => {
  try {
    const compiler = createRequire(program)('jiti').createJiti(program, { fsCache: false });
    const sources = JSON.parse(fs.readFileSync('sources.json', 'utf8'));
    const compile = ([filename, source]) => compiler.transform({ source, filename, ts: filename.endsWith('ts'), async: true });
    say({ errors: sources.map((one) => /^exports\.__JITI_ERROR__ = (.*)/.exec(compile(one))?.[1] ?? '') });
  } catch {}
};
`;

const server = { command: 'true' };
const settings = { extensions: ['./from-pi.js', './from-top.js', '-starred*'] };

export function standInRow({ extensionTexts, misplaced }: PiSurvey): Row {
  const sources = [...extensionTexts].map(([file, text]) => [file.endsWith('ts') ? 'a.ts' : 'a.js', text]);
  const unread = misplaced.flatMap(({ file, kind }, index) =>
    kind === 'extension' ? [[`workspace/${file}`, loggingExtension(`${index}`)]] : [],
  );
  return makeStandInRow(id, {
    ...Object.fromEntries(unread),
    'workspace/.pi/extensions/probe-reporter.js': reporter,
    'workspace/.pi/extensions/starred.js': loggingExtension('starred'),
    'workspace/.pi/from-pi.js': loggingExtension('from-pi'),
    'workspace/from-top.js': loggingExtension('from-top'),
    'workspace/sources.json': JSON.stringify(sources),
    'workspace/.pi/settings.json': JSON.stringify(settings),
    'workspace/.pi/mcp.json': JSON.stringify({
      mcpServers: { probe_plain: server, probe_disabled: { ...server, disabled: true } },
      servers: { probe_elsewhere: server },
      mcp_servers: { probe_elsewhere: server },
    }),
    'home/.pi/agent/mcp.json': '// A comment.\n{"mcpServers": {"probe_commented": {"command": "true"},}}',
  });
}

/** What the release did with the stand-ins. A list is empty if the release doesn't say. */
export interface ReleaseBehaviour {
  events: string[];
  keys: string[];
  /** The keys that a project may not set. */
  homeKeys: string[];
  /** For each of `extensionTexts`: why the release's compiler can't parse it. */
  errors: ({ line: number; message: string } | undefined)[];
  hasLoaded(name: string): boolean;
  hasServer(name: string): boolean;
}

export function readReleaseBehaviour(trials: Trials): ReleaseBehaviour | undefined {
  const trial = trials.get(id);
  const lines = trial?.evidence.ended.stderr.split('\n') ?? [];
  const answers = mapsIn(lines.map((line) => parseMap(/^probe-answer (.*)/.exec(line)?.[1] ?? '')));
  if (!trial || answers.length === 0) return undefined;
  const listed = (key: string) => answers.flatMap((answer) => stringsIn(answer[key]));
  return {
    events: listed('events'),
    keys: listed('keys'),
    homeKeys: listed('homeKeys'),
    errors: listed('errors').map((text) => {
      const { code, line, message } = parseMap(text) ?? {};
      return code === 'ParseError' ? { line: Number(line) || 1, message: String(message).trim() } : undefined;
    }),
    hasLoaded: (name) => lines.includes(`probe-loaded ${name}`),
    hasServer: (name) => requestText(trial).includes(`probe_${name}`),
  };
}
