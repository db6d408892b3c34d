import path from 'node:path';
import type { Fixture, Repo } from '../../core/row.js';
import { rootVariable, type Source } from '../../core/row.js';
import { messageOf } from '../../support/errors.js';
import { decodeText, resolvePath, statOf } from '../../support/files.js';
import { readRegularFile, refuseSpecial } from '../../support/special-files.js';
import { refuse } from '../schema/values.js';
import { DiskFixture } from './fixture.js';
import { readRepo } from './repo.js';

/** Finds the files that one matrix names, reading each once however many rows use it. */
export class Sources {
  private readonly fixtures = new Map<string, Fixture>();
  private readonly repos = new Map<string, Repo>();

  constructor(readonly matrixFile: string) {}

  plugin(written: string): Source {
    return inCell(written) ?? this.fixture(written, this.locate(written), '.git');
  }

  instruction(written: string): Source {
    const made = inCell(written);
    if (made) return made;
    const file = this.locate(written);
    if (!statOf(file)?.isDirectory()) return this.fixture(written, file);
    const skill = path.join(file, 'SKILL.md');
    return statOf(skill) ? this.fixture(written, skill) : refuse(`the folder ${written} has no SKILL.md.`);
  }

  copy(written: string): Fixture {
    if (inCell(written))
      refuse(`from: copies what lies beside the matrix. Within ${rootVariable}, use link: or setup.`);
    return this.fixture(written, this.locate(written));
  }

  /** A file's text, however it was saved. */
  text(written: string): string {
    if (inCell(written)) refuse(`from: reads what lies beside the matrix, and ${rootVariable} doesn't exist yet.`);
    const file = this.locate(written);
    if (statOf(file)?.isDirectory()) refuse(`${written} is a folder, and a file is expected.`);
    try {
      return decodeText(readRegularFile(file));
    } catch (error) {
      return refuse(`can't read ${written}: ${messageOf(error)}.`);
    }
  }

  repo(written: string, ref: string | undefined, localFiles: string[]): Repo {
    const location = this.locate(written);
    const key = JSON.stringify([location, ref, localFiles]);
    try {
      const repo =
        this.repos.get(key) ?? readRepo(location, { ref, localFiles, skip: (file) => file === this.matrixFile });
      this.repos.set(key, repo);
      return repo;
    } catch (error) {
      return refuse(`can't take ${written} as a repo: ${messageOf(error)}.`);
    }
  }

  private locate(written: string): string {
    if (written.trim() === '') refuse('a path is expected here.');
    const file = resolvePath(written, path.dirname(this.matrixFile));
    // macOS and Linux spell an accented name with different code points.
    const found = [file, file.normalize('NFC'), file.normalize('NFD')].find((spelling) => statOf(spelling));
    return found ?? refuse(`${written} is not there: looked for ${file}. Paths are relative to the matrix file.`);
  }

  private fixture(written: string, location: string, leftOut = ''): Fixture {
    const key = `${leftOut}:${location}`;
    try {
      refuseSpecial(location);
      const skip = (file: string) => file === this.matrixFile || path.basename(file) === leftOut;
      const fixture = this.fixtures.get(key) ?? new DiskFixture(location, skip);
      this.fixtures.set(key, fixture);
      return fixture;
    } catch (error) {
      return refuse(`can't copy ${written}: ${messageOf(error)}.`);
    }
  }
}

const inCell = (written: string): string | undefined =>
  written.startsWith(`${rootVariable}/`) ? `${rootVariable}/${pathInCell(written)}` : undefined;

/** A path under the cell's root, in its shortest form. `~` is the cell's home. */
export function pathInCell(written: string): string {
  const expanded = written.replace(/^\$PROBE_ROOT(\/|$)/, './').replace(/^~(?=\/|$)/, 'home');
  const relative = path.posix.normalize(expanded).replace(/(.)\/$/, '$1');
  if (path.posix.isAbsolute(relative) || relative.split('/')[0] === '..') {
    refuse(`${written} leads outside the cell's root. Write a path such as workspace/a.txt or home/.config/b.`);
  }
  return relative;
}
