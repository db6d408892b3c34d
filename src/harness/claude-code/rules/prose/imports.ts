import type { Rule } from '../../../inspector.js';
import { checkImport, hasArrived } from '../../../shared/prose/import-faults.js';
import { isInHome } from '../../../subject.js';
import type { Import } from '../../config/imports.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { loadedFiles } from '../../inspect/loaded-files.js';

/** An import in a loaded instruction file that never arrives. */
export const imports: Rule<ClaudeSurvey> = {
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
    const outside = missing.filter((item) => needsApproval(item) && /\.\w+$/.test(item.bare));
    const findings = missing
      .filter((item) => !needsApproval(item))
      .flatMap((item) => checkImport(item, loaded, survey, 'CLAUDE.md'));
    const excluding = survey.settings.find(({ value }) => value?.claudeMdExcludes);
    return {
      findings: excluding ? [] : findings,
      notChecked: [
        ...outside.map(
          ({ file, line, written }) => `The import of ${written} at ${file}:${line}: it leads out of the folder.`,
        ),
        ...(excluding && findings.length > 0
          ? [
              `Imports that don't arrive (${findings.length}): claudeMdExcludes in ${excluding.file} may be meant to keep them out.`,
            ]
          : []),
      ],
    };
  },
};
