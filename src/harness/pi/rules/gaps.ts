import type { Gap } from '../../../core/inspection.js';
import { sentenceAbout } from '../../guarding.js';
import type { FinishedTrials, Rule } from '../../inspector.js';
import { type DeclaredProgram, notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import { activePrograms, managedGap } from '../../shared/policy/guard-gaps.js';
import type { PiSurvey } from '../config/survey.js';
import { hasTrust } from '../config/trust.js';

/** Says what was there and wasn't run or judged. */
export const gapsRule: Rule<PiSurvey> = {
  codes: [],
  check(survey, trials) {
    const unparsed = survey.manifests.flatMap(({ file, value }) => (value ? [] : file));
    const above = survey.files.filter((file) =>
      /^(\.\.\/)+\.pi\/((APPEND_)?SYSTEM\.md|\w+\.json|extensions\/[^/]+)$/.test(file),
    );
    const needTrust = ['.pi/', '.agents/skills/'].filter(
      (folder) => hasTrust(trials.version) && survey.files.some((file) => file.startsWith(folder)),
    );
    return {
      notChecked: [
        ...unseenPrograms(survey, trials),
        ...sentenceAbout(
          survey.unloaded,
          (list) =>
            `Packages and paths that would have to be fetched, or that lead out of the folder or nowhere: ${list}.`,
        ),
        ...sentenceAbout(
          above,
          (list) => `${list}: pi reads .pi only in the folder where it starts, so this session goes without.`,
        ),
        ...sentenceAbout(unparsed, (list) => `${list}: not valid JSON, so the session ran without what is in it.`),
        ...managedGap('pi', survey),
      ],
      trustedOnly: sentenceAbout(needTrust, (list) => `pi reads ${list} only in a project that its user trusts.`),
    };
  },
};

function unseenPrograms(
  { declared }: PiSurvey,
  { sessions: [{ ranPrograms }], consent }: FinishedTrials,
): (string | Gap)[] {
  const extensions = activePrograms(declared, programKinds.extension);
  const servers = activePrograms(declared, programKinds.server);
  const why = (count: number) =>
    consent ? 'The session with programs failed.' : `--trust runs ${count === 1 ? 'it' : 'them'}.`;
  if (!ranPrograms) return [extensions, servers].flatMap((some) => notRunGaps(some, why(some.length)));
  const namesOf = (some: DeclaredProgram[]) => some.map(({ name }) => name);
  return [
    ...sentenceAbout(
      namesOf(extensions),
      (list) => `What the handlers of ${list} do: the extensions were only loaded.`,
    ),
    ...sentenceAbout(
      namesOf(servers),
      (list) => `Whether the MCP servers ${list} start: pi names a server before it connects.`,
    ),
  ];
}
