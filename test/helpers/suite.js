// ava starts a process for each test file, and loading the source there takes longer than most unit tests do.
// A suite loads the files of several folders of test/unit into one process. Their titles must then differ, and none of
// them or their helpers may await at the top level.
import fs from 'node:fs';
// This module awaits at its top level, so it is loaded before any test file.
import '#src/harness/inspectors.js';

const unit = new URL('../unit/', import.meta.url);

/** Suite -> the paths in test/unit that it takes. A file belongs to the first suite that matches. */
const suites = {
  'claude-code': /^harness\/claude-code\//,
  codex: /^harness\/codex\//,
  harnesses: /^harness\//,
  routes: /^routes\//,
  inspect: /^(inspect|fix|guard)\//,
  engine: /^/,
};

const suiteOf = (file) => Object.keys(suites).find((name) => suites[name].test(file));

export async function loadSuite(name) {
  const unloaded = Object.keys(suites).find((suite) => !fs.existsSync(new URL(`../suites/${suite}.test.js`, unit)));
  if (unloaded) throw new Error(`test/suites has no file for the suite ${unloaded}, so its tests would not run.`);
  const files = fs
    .readdirSync(unit, { recursive: true })
    .filter((file) => file.endsWith('.test.js') && suiteOf(file) === name);
  // ava wants all tests declared in one tick, which only the static imports of one module give.
  const imports = files.sort().map((file) => `import ${JSON.stringify(new URL(file, unit))};`);
  await import(`data:text/javascript,${encodeURIComponent(imports.join('\n'))}`);
}
