import { Composer, type CST, type Document, Lexer, type LineCounter, Parser } from 'yaml';
import { limits } from '../schema/limits.js';

type FailAt = (offset: number, message: string) => never;

export const tooDeep = `nested deeper than the limit of ${limits.depth} levels.`;

/** Parses YAML or JSON, and explains the first syntax error. */
export function parseYaml(source: string, lineCounter: LineCounter, fail: FailAt): Document {
  const composer = new Composer({ schema: 'core', merge: true, uniqueKeys: false });
  const [document, second] = composer.compose(readTokens(source, lineCounter, fail), true, source.length);
  if (!document) return fail(0, 'this is no YAML document.');
  const explain = (start: number, otherwise: string) => {
    const line = source.slice(start).split('\n', 1)[0] ?? '';
    return fail(start, pasted.find(([pattern]) => pattern.test(line))?.[1] ?? otherwise);
  };
  const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (problem) explain(problem.pos[0], advice[problem.code] ?? `${problem.message}.`);
  if (second) explain(second.range[0], 'a second YAML document starts here. A file holds one matrix.');
  return document;
}

/** The library recurses once for each level, so runaway nesting is stopped here. `checkNodes` applies the exact limit. */
function* readTokens(source: string, lineCounter: LineCounter, fail: FailAt): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(source)) {
    yield* parser.next(lexeme);
    // The stack starts with the document and its top value.
    if (parser.stack.length > limits.depth * 4) fail(parser.stack[limits.depth + 2]?.offset ?? 0, tooDeep);
  }
  yield* parser.end();
}

/** What a paste from a web page or another format leaves on the line that fails to parse. */
const pasted: [RegExp, string][] = [
  [/^```/, 'this is a Markdown code fence. Take it out, and the one at the end.'],
  [/^\/\//, 'a comment starts with "#" here, not "//".'],
  [/\u00a0/, 'this line has a no-break space (U+00A0). Type a plain space in its place.'],
];

const advice: Record<string, string> = {
  TAB_AS_INDENT: 'a tab indents this line. YAML takes only spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'a value here holds ": ", or the line below is indented too far. Put such a value in quotes.',
  TAG_RESOLVE_FAILED: 'a value that starts with "!" is a YAML tag. Put it in quotes.',
};
