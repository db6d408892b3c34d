import { checkImport, hasArrived } from '../../../shared/prose/import-faults.js';
import type { Import } from '../../../shared/prose/imports.js';
import { isInHome } from '../../../subject.js';
import { loadedFiles } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';

/** An import in a loaded instruction file that never arrives. */
export const imports: ClaudeRule = {
  codes: ['import-broken'],
  check(survey, trials) {
    const loaded = loadedFiles(survey, trials);
    if (!loaded) return { notChecked: ["Instruction files: this release's request couldn't be read for them."] };
    const missing = survey.imports.filter(
      (item) => loaded.includes(item.file) && !item.file.endsWith('/MEMORY.md') && !hasArrived(item, loaded, survey),
    );
    // Claude Code asks before it reads a project's import from outside the folder that it starts in.
    const needsApproval = ({ leadsOut, arriving, file }: Import) =>
      leadsOut || (!isInHome(file) && arriving?.startsWith('../'));
    const notChecked = missing
      .filter((item) => needsApproval(item) && /\.\w+$/.test(item.bare))
      .map(({ file, line, written }) => `The import of ${written} at ${file}:${line}: it leads out of the folder.`);
    const findings = missing
      .filter((item) => !needsApproval(item))
      .flatMap((item) => checkImport(item, loaded, survey, 'CLAUDE.md'));
    const excluding = survey.settings.find(({ value }) => value?.claudeMdExcludes);
    if (!excluding || findings.length === 0) return { findings, notChecked };
    const why = `claudeMdExcludes in ${excluding.file} may be meant to keep them out`;
    return { notChecked: [...notChecked, `Imports that don't arrive (${findings.length}): ${why}.`] };
  },
};
