import type { Warning } from '../../../core/codes.js';
import { toList, unique } from '../../../support/json.js';
import { aboutSome, mightStop, serverGaps } from '../../guarding.js';
import type { FinishedTrials, Inspector, SessionPlan } from '../../inspector.js';
import { cellPath } from '../../shared/config/config-file.js';
import { notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import { jsonLines } from '../../shared/config/lines.js';
import { warningsInCell } from '../../shared/session/session-warnings.js';
import { fromCell, isInHome } from '../../subject.js';
import { places } from '../config/places.js';
import { rewrite } from '../config/rewrite.js';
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
  sessions: (survey) => [sessionPlan(survey)],
  warnings: sessionWarnings,
  rules: [settingsRule, keysRule, pathsRule, extensionsRule, instructionsRule, skillsRule, misplacedRule, gapsRule],
  items: listItems,
  policy: policyEntries,
  // Only an extension can guard anything in pi.
  guarding: {
    policyFiles: /(^|\/)\.pi\/(agent\/)?(settings\.json|extensions\/.*\.[cm]?[jt]s)$/,
    prohibitions: () => ({ stated: [], scripts: [] }),
    sources: (survey) =>
      unique([...survey.settings, ...activeOf(survey, programKinds.extension)].map(({ file }) => file)),
    programs: ({ programs }) => programs,
    rewrite,
    row: (survey, base, withPrograms) => sessionPlan({ ...survey, isPackage: false }).row(base, withPrograms),
    gaps: (survey, withPrograms) => [
      ...(withPrograms ? [] : notRunGaps(activeOf(survey, programKinds.extension), mightStop)),
      ...serverGaps(activeOf(survey, programKinds.server).map(({ name }) => name)),
      ...aboutSome(
        survey.unloaded,
        (list) => `The extensions of ${list}: they would have to be fetched, or lie outside.`,
      ),
      ...(survey.hasManaged ? ["--managed: the file is Claude Code's, and pi doesn't read it."] : []),
    ],
    placeOf: ({ texts }, file, { keys }) => ({
      line: file.endsWith('.json') ? jsonLines(texts.get(file) ?? '')(keys) : 1,
    }),
  },
};

const activeOf = ({ declared }: PiSurvey, wanted: string) =>
  declared.filter(({ kind, isOff }) => kind === wanted && !isOff);

const sessionPlan = (survey: PiSurvey): SessionPlan => ({
  id: 'first-request',
  row(base, withPrograms) {
    // `pi install` adds a package's path to the home's settings, and does no more for a local one.
    const home = survey.settings.find(({ file }) => isInHome(file));
    const installed = toList((withPrograms ? home?.whole : home?.inert)?.packages ?? []);
    return {
      ...base,
      ...(survey.isPackage && { settings: { packages: [...installed, cellPath(survey, '.')] } }),
      // pi runs any file that an entry leads it to, whatever its name.
      flags: { 'no-extensions': !withPrograms },
    };
  },
});

function sessionWarnings(survey: PiSurvey, { sessions: [{ trial }] }: FinishedTrials): Warning[] {
  return warningsInCell(trial).flatMap((warning) => {
    const file = fromCell(survey, warning.file ?? '');
    // The rules know more of skills and paths than a run does, and which were left out on purpose.
    return file === undefined || /^(skill-unlisted|path-missing)$/.test(warning.code) ? [] : { ...warning, file };
  });
}
