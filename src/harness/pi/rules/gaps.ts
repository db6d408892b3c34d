import { groupBy } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import type { Rule } from '../../inspector.js';
import { notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import type { PiSurvey } from '../config/survey.js';
import { hasTrust } from '../config/trust.js';

/** Says what was there and wasn't run or judged. */
export const gapsRule: Rule<PiSurvey> = {
  codes: [],
  check(survey, { sessions: [{ ranPrograms }], version, consent }) {
    const active = survey.declared.filter(({ isOff }) => !isOff);
    const about = (names: string[], sentence: (list: string) => string) =>
      names.length > 0 ? [sentence(listSome(names))] : [];
    const namesOf = (kind: string) => active.flatMap((program) => (program.kind === kind ? program.name : []));
    const unparsed = survey.manifests.flatMap(({ file, value }) => (value ? [] : file));
    const above = survey.files.filter((file) =>
      /^(\.\.\/)+\.pi\/((APPEND_)?SYSTEM\.md|\w+\.json|extensions\/[^/]+)$/.test(file),
    );
    const gated = ['.pi/', '.agents/skills/'].filter(
      (folder) => hasTrust(version) && survey.files.some((file) => file.startsWith(folder)),
    );
    return {
      notChecked: [
        ...(ranPrograms
          ? [
              ...about(
                namesOf(programKinds.extension),
                (list) => `What the handlers of ${list} do: the extensions were only loaded.`,
              ),
              ...about(
                namesOf(programKinds.server),
                (list) => `Whether the MCP servers ${list} start: pi names a server before it connects.`,
              ),
            ]
          : [...groupBy(active, ({ kind }) => kind).values()].flatMap((ofKind) =>
              notRunGaps(
                ofKind,
                consent ? 'The session with programs failed.' : `--trust runs ${ofKind.length === 1 ? 'it' : 'them'}.`,
              ),
            )),
        ...about(
          survey.unloaded,
          (list) =>
            `Packages and paths that would have to be fetched, or that lead out of the folder or nowhere: ${list}.`,
        ),
        ...about(
          above,
          (list) => `${list}: pi reads .pi only in the folder where it starts, so this session goes without.`,
        ),
        ...about(unparsed, (list) => `${list}: not valid JSON, so the session ran without what is in it.`),
        ...(survey.hasManaged ? ["--managed: the file is Claude Code's, and pi doesn't read it."] : []),
      ],
      trustedOnly: about(gated, (list) => `pi reads ${list} only in a project that its user trusts.`),
    };
  },
};
