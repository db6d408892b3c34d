import path from 'node:path';
import type { Fixture } from '../core/row.js';
import { rootVariable, type Source } from '../core/row.js';
import { messageOf } from '../support/errors.js';
import { resolvePath, statOf } from '../support/files.js';
import type { Spot } from './document.js';
import { DiskFixture } from './fixture.js';

/** Finds the files that one matrix names, reading each once however many rows use it. */
export class Sources {
  private readonly fixtures = new Map<string, Fixture>();

  constructor(private readonly matrixFile: string) {}

  plugin(spot: Spot): Source {
    return inCell(spot) ?? this.fixture(spot, this.locate(spot), '.git');
  }

  instruction(spot: Spot): Source {
    const made = inCell(spot);
    if (made) return made;
    const file = this.locate(spot);
    if (!statOf(file)?.isDirectory()) return this.fixture(spot, file);
    const skill = path.join(file, 'SKILL.md');
    return statOf(skill) ? this.fixture(spot, skill) : spot.fail(`the folder ${spot.text} has no SKILL.md.`);
  }

  copy(spot: Spot): Fixture {
    if (inCell(spot))
      spot.fail(`from: copies what lies beside the matrix. Within ${rootVariable}, use link: or setup.`);
    return this.fixture(spot, this.locate(spot));
  }

  private locate(spot: Spot): string {
    if (spot.text.trim() === '') spot.fail('a path is expected here.');
    const file = resolvePath(spot.text, path.dirname(this.matrixFile));
    // macOS and Linux spell an accented name with different code points.
    const found = [file, file.normalize('NFC'), file.normalize('NFD')].find((spelling) => statOf(spelling));
    return found ?? spot.fail(`${spot.text} is not there: looked for ${file}. Paths are relative to the matrix file.`);
  }

  private fixture(spot: Spot, location: string, leftOut = ''): Fixture {
    const key = `${leftOut}:${location}`;
    try {
      const skip = (file: string) => file === this.matrixFile || path.basename(file) === leftOut;
      const fixture = this.fixtures.get(key) ?? new DiskFixture(location, skip);
      this.fixtures.set(key, fixture);
      return fixture;
    } catch (error) {
      return spot.fail(`can't copy ${spot.text}: ${messageOf(error)}.`);
    }
  }
}

const inCell = (spot: Spot): string | undefined =>
  spot.text.startsWith(`${rootVariable}/`) ? `${rootVariable}/${pathInCell(spot)}` : undefined;

/** A path under the cell's root, in its shortest form. `~` is the cell's home. */
export function pathInCell(spot: Spot): string {
  const written = spot.text.replace(/^\$PROBE_ROOT(\/|$)/, './').replace(/^~(?=\/|$)/, 'home');
  const relative = path.posix.normalize(written).replace(/(.)\/$/, '$1');
  if (path.posix.isAbsolute(relative) || relative.split('/')[0] === '..') {
    spot.fail(`${spot.text} leads outside the cell's root. Write a path such as workspace/a.txt or home/.config/b.`);
  }
  return relative;
}
