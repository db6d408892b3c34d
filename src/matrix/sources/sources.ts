import path from 'node:path';
import { type Fixture, type Repo, rootVariable, type Source } from '../../core/row.js';
import { messageOf } from '../../support/errors.js';
import { decodeText, resolvePath, statOf } from '../../support/files.js';
import { readRegularFile, refuseSpecial } from '../../support/special-files.js';
import { refuse } from '../schema/values.js';
import { DiskFixture } from './fixture.js';
import { readRepo } from './repo.js';

/** Finds the files that one matrix names, reading each once however many rows use it. */
export class MatrixSources {
  private readonly fixtures = new Map<string, Fixture>();
  private readonly repos = new Map<string, Repo>();

  constructor(readonly matrixFile: string) {}

  plugin(written: string): Source {
    return asCellPath(written) ?? this.fixture(written, this.locate(written), '.git');
  }

  instruction(written: string): Source {
    const made = asCellPath(written);
    if (made) return made;
    const file = this.locate(written);
    if (!statOf(file)?.isDirectory()) return this.fixture(written, file);
    const skill = path.join(file, 'SKILL.md');
    return statOf(skill) ? this.fixture(written, skill) : refuse(`the folder ${written} has no SKILL.md.`);
  }

  copy(written: string): Fixture {
    if (asCellPath(written))
      refuse(`from: copies what lies beside the matrix. Within ${rootVariable}, use link: or setup.`);
    return this.fixture(written, this.locate(written));
  }

  /** Reads a file's text, in UTF-8 or UTF-16. */
  text(written: string): string {
    if (asCellPath(written)) refuse(`from: reads what lies beside the matrix, and ${rootVariable} doesn't exist yet.`);
    const file = this.locate(written);
    if (statOf(file)?.isDirectory()) refuse(`${written} is a folder, and a file is expected.`);
    return orRefuse(`can't read ${written}`, () => decodeText(readRegularFile(file)));
  }

  repo(written: string, ref: string | undefined, localFiles: string[]): Repo {
    const location = this.locate(written);
    const key = JSON.stringify([location, ref, localFiles]);
    const skip = (file: string) => file === this.matrixFile;
    const repo =
      this.repos.get(key) ??
      orRefuse(`can't take ${written} as a repo`, () => readRepo(location, { ref, localFiles, skip }));
    this.repos.set(key, repo);
    return repo;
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
    const skip = (file: string) => file === this.matrixFile || path.basename(file) === leftOut;
    const fixture = orRefuse(`can't copy ${written}`, () => {
      refuseSpecial(location);
      return this.fixtures.get(key) ?? new DiskFixture(location, skip);
    });
    this.fixtures.set(key, fixture);
    return fixture;
  }
}

/** Turns an error into a mistake of the matrix, which is reported with its place. */
function orRefuse<T>(lead: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    return refuse(`${lead}: ${messageOf(error)}.`);
  }
}

/** Returns a path under `$PROBE_ROOT` in its shortest form, and `undefined` for any other path. */
const asCellPath = (written: string): string | undefined =>
  written.startsWith(`${rootVariable}/`) ? `${rootVariable}/${pathInCell(written)}` : undefined;

/** Returns a path under the cell's root in its shortest form. `~` is the cell's home. */
export function pathInCell(written: string): string {
  const expanded = written.replace(/^\$PROBE_ROOT(\/|$)/, './').replace(/^~(?=\/|$)/, 'home');
  const relative = path.posix.normalize(expanded).replace(/(.)\/$/, '$1');
  if (path.posix.isAbsolute(relative) || relative.split('/')[0] === '..') {
    refuse(`${written} leads outside the cell's root. Write a path such as workspace/a.txt or home/.config/b.`);
  }
  return relative;
}
