import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../helpers/files.js';
import { repository } from '../../helpers/inspect/checkouts.js';

export function rewritten(t, name, files, home) {
  const inspector = inspectorOf(findHarness(name));
  const survey = inspector.survey(openCheckout(repository(t, files), { home: folderWith(t, home) }).subject);
  const [inert, whole] = [false, true].map((withPrograms) => JSON.stringify(inspector.rewrite(survey, withPrograms)));
  return { inert, whole, programs: survey.programs.map(({ file, line, command }) => `${file}:${line} ${command}`) };
}
