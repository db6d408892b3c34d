import { findHarness } from '../harness/registry.js';
import { inspect, withInspection } from '../investigate/inspect/inspect.js';
import { openCheckout } from '../investigate/inspect/subject.js';
import { type Action, exit } from './execute.js';
import { printText, toJson } from './output.js';

const action: Action = async ([folder = '.'], options, signal) => {
  const checkout = openCheckout(folder, { home: options.home });
  return withInspection(findHarness(), checkout, { signal, jobs: options.jobs }, async (runner) => {
    const target = await runner.versions.resolveOne(options.on?.join() ?? 'latest');
    const found = await inspect(runner, checkout, target, Boolean(options.trust));
    printText(toJson(found));
    return found.findings.length > 0 ? exit.found : exit.ok;
  });
};

export default action;
