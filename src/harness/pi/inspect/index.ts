import type { Warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import { toList, unique } from '../../../support/json.js';
import { sentenceAbout } from '../../guarding.js';
import type { FinishedTrials, Inspector } from '../../inspector.js';
import { cellPath } from '../../shared/config/config-file.js';
import { programKinds } from '../../shared/config/declared-programs.js';
import { jsonLines } from '../../shared/config/lines.js';
import { activePrograms, managedGap, programGaps } from '../../shared/policy/guard-gaps.js';
import { warningsInCell } from '../../shared/session/session-warnings.js';
import { fromCell, isInHome } from '../../subject.js';
import { places } from '../config/places.js';
import { rewrite } from '../config/rewrite.js';
import { starter } from '../config/starter.js';
import { type PiSurvey, surveyPi } from '../config/survey.js';
import { extensionsRule } from '../rules/extensions.js';
import { gapsRule } from '../rules/gaps.js';
import { instructionsRule } from '../rules/instructions.js';
import { keysRule } from '../rules/keys.js';
import { misplacedRule } from '../rules/misplaced.js';
import { pathsRule } from '../rules/paths.js';
import { settingsRule } from '../rules/settings.js';
import { skillsRule } from '../rules/skills.js';
import { listItems } from './items.js';
import { policyEntries } from './policy-entries.js';

export const inspector: Inspector<PiSurvey> = {
  places,
  survey: surveyPi,
  rewrite,
  sessions: (survey) => [{ id: 'first-request', row: (base, withPrograms) => sessionRow(survey, base, withPrograms) }],
  warnings: sessionWarnings,
  rules: [settingsRule, keysRule, pathsRule, extensionsRule, instructionsRule, skillsRule, misplacedRule, gapsRule],
  items: listItems,
  policy: policyEntries,
  // Only an extension can guard anything in pi.
  guarding: {
    policyFiles: /(^|\/)\.pi\/(agent\/)?(settings\.json|extensions\/.*\.[cm]?[jt]s)$/,
    prohibitions: () => ({ stated: [], scripts: [] }),
    sources: (survey) =>
      unique([...survey.settings, ...activePrograms(survey.declared, programKinds.extension)].map(({ file }) => file)),
    programs: ({ programs }) => programs,
    rewrite,
    row: (survey, base, withPrograms) => sessionRow({ ...survey, isPackage: false }, base, withPrograms),
    gaps: (survey, withPrograms) => [
      ...programGaps(survey.declared, programKinds.extension, withPrograms),
      ...sentenceAbout(
        survey.unloaded,
        (list) => `The extensions of ${list}: they would have to be fetched, or lie outside.`,
      ),
      ...managedGap('pi', survey),
    ],
    placeOf: ({ texts }, file, { keys }) => ({
      line: file.endsWith('.json') ? jsonLines(texts.get(file) ?? '')(keys) : 1,
    }),
  },
  starter,
};

function sessionRow(survey: PiSurvey, base: Row, withPrograms: boolean): Row {
  // `pi install` adds a package's path to the home's settings, and does no more for a local one.
  const home = survey.settings.find(({ file }) => isInHome(file));
  const installed = toList((withPrograms ? home?.whole : home?.inert)?.packages ?? []);
  return {
    ...base,
    ...(survey.isPackage && { settings: { packages: [...installed, cellPath(survey, '.')] } }),
    // pi runs any file that an entry leads it to, whatever its name.
    flags: { 'no-extensions': !withPrograms },
  };
}

function sessionWarnings(survey: PiSurvey, { sessions: [{ trial }] }: FinishedTrials): Warning[] {
  return warningsInCell(trial).flatMap((warning) => {
    const file = fromCell(survey, warning.file ?? '');
    // Skills and paths are left to the rules, which know what was left out on purpose.
    return file === undefined || /^(skill-unlisted|path-missing)$/.test(warning.code) ? [] : { ...warning, file };
  });
}
