import { listSome } from '../../support/text.js';

const headings = {
  above: 'Configuration in folders above, which a session may read too',
  submodule: 'Submodules that are not checked out (git submodule update --init gets them)',
  submoduleCommit: 'Submodules whose commit at the base is not on this machine (git fetch in each gets it)',
  outside: 'Links that lead out of the folder',
  unmade: 'Links to configuration that is not here, and that git ignores or has not checked out',
  secret: 'Configuration that leads to a credential, a transcript or a nested worktree, which is never read',
  state: "Left out, since they seem to be a harness's credentials or transcripts",
  unreadable: "Files and folders that can't be read, or whose names are too long or not UTF-8",
  large: 'Folders that are too large to search in full',
  linked: 'Links that lead to too many files to list them all',
  home: "What changed in the home's own configuration, which --home takes as it is now",
  managed: "Managed settings that can't be read at the base, so that it ran under today's",
  shadowed: "This worktree's own settings, which a session reads beneath the main checkout's of the same name",
};

type GapKind = keyof typeof headings;

/** Collects the paths that a checkout lacks, by cause. */
export class Gaps {
  private readonly paths = new Map<GapKind, Set<string>>();

  constructor(private readonly spell: (file: string) => string) {}

  /** `file` starts at the top, or is absolute. */
  add(kind: GapKind, file: string): void {
    const files = this.paths.get(kind) ?? new Set<string>();
    this.paths.set(kind, files.add(file.startsWith('/') ? file : this.spell(file)));
  }

  /** Leaves out each path that `known` has for the same cause. */
  sentences(known?: Gaps): string[] {
    return [...this.paths].flatMap(([kind, files]) => {
      const others = [...files].filter((file) => !known?.paths.get(kind)?.has(file));
      return others.length > 0 ? `${headings[kind]}: ${listSome(others.sort())}.` : [];
    });
  }
}
