import test from 'ava';

/** Runs `work` once before a file's tests, which find its result in `t.context[name]`. */
export function runOnce(name, work) {
  // A hook of ava has no teardown, which the other helpers call.
  const teardowns = [];
  test.before(name, async (t) => {
    const { is, deepEqual } = t;
    t.context[name] = await work({ is, deepEqual, true: t.true, teardown: (undo) => teardowns.push(undo) });
  });
  test.after.always(`clean up after ${name}`, async () => {
    for (const undo of teardowns.reverse()) await undo();
  });
}

/** Declares one test for each line that `linesOf(t)` must have once, and one that it has no others. */
export function testEachLine(title, expected, linesOf) {
  for (const line of expected)
    test(`${title}: ${line}`, (t) => {
      const found = linesOf(t);
      t.is(found.filter((one) => one === line).length, 1, `Found:\n${found.join('\n')}`);
    });
  test(`${title}: nothing else`, (t) => {
    const others = linesOf(t).filter((line) => !expected.includes(line));
    t.deepEqual(others, []);
  });
}

/** Each finding as its code and place. */
export const placesOf = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();
