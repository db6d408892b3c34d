import fs from 'node:fs';
import path from 'node:path';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { type CellFiles, instructionsFile } from '../harness/harness.js';
import type { Scratch } from '../process/scratch.js';
import { describeEnd, outputLimit } from '../process/spawn.js';
import { RunError, unlessMissing } from '../support/errors.js';
import { bytesOf, confine, isInside, listFolder, placeUnder, statOf } from '../support/files.js';
import { formatSize } from '../support/size.js';
import { readRegularFile, refuseSpecial } from '../support/special-files.js';
import { clip, shellLine } from '../support/text.js';

/** The largest file that is recorded without the row asking for it. */
const unaskedLimit = 1_000_000;

/** One cell's temporary root. */
export class Sandbox implements CellFiles {
  readonly root: string;
  readonly workspace: string;

  constructor(readonly scratch: Scratch) {
    this.root = scratch.root;
    this.workspace = path.join(this.root, 'workspace');
    for (const folder of ['home', 'workspace', 'tmp', '.probe']) fs.mkdirSync(path.join(this.root, folder));
  }

  /**
   * A cell's environment, built from nothing. PATH is the caller's, with probe's own Node last for the hooks and
   * servers that need one.
   */
  get env(): Record<string, string> {
    const folders = (process.env.PATH ?? '/usr/bin:/bin').split(path.delimiter);
    const node = path.dirname(process.execPath);
    return {
      PATH: (folders.includes(node) ? folders : [...folders, node]).join(path.delimiter),
      HOME: path.join(this.root, 'home'),
      TMPDIR: path.join(this.root, 'tmp'),
      PROBE_ROOT: this.root,
    };
  }

  read(relative: string): string | undefined {
    const file = path.resolve(this.root, relative);
    const stats = statOf(file);
    if (!stats?.isFile()) return undefined;
    if (stats.size > outputLimit) throw new RunError(`${file} is over the limit of ${formatSize(outputLimit)}.`);
    return fs.readFileSync(file, 'utf8');
  }

  write(relative: string, text: string | Buffer): void {
    const file = placeUnder(this.root, relative);
    refuseSpecial(file);
    fs.writeFileSync(file, text);
  }

  replace(relative: string, text: string | Buffer): void {
    const file = path.resolve(this.root, relative);
    this.detach(path.dirname(file));
    fs.rmSync(file, { force: true });
    this.write(file, text);
  }

  /** Turns each link on a path that leads out of the root into a folder of links to what it held. */
  private detach(folder: string): void {
    if (folder === this.root || !isInside(this.root, folder)) return;
    this.detach(path.dirname(folder));
    const real = unlessMissing(() => fs.realpathSync.native(folder));
    if (real === undefined || isInside(this.root, real)) return;
    fs.unlinkSync(folder);
    fs.mkdirSync(folder);
    for (const name of listFolder(real)) fs.symlinkSync(path.join(real, name), path.join(folder, name));
  }

  /** Reads these paths for the recording. A very large file of the harness's own is recorded as empty. */
  keep(asked: string[], ofHarness: string[]): Pick<Recording, 'files' | 'folders'> {
    const textOf = (file: string) =>
      !asked.includes(file) && (statOf(file)?.size ?? 0) > unaskedLimit ? '' : (this.read(file) ?? null);
    const paths = [...asked, ...ofHarness];
    return {
      files: Object.fromEntries(paths.map((file) => [file, textOf(file)])),
      folders: paths.filter((file) => statOf(file)?.isDirectory()),
    };
  }

  layOut({ plugins, files }: Row): void {
    for (const plugin of plugins) if (typeof plugin !== 'string') plugin.copyTo(this.root, `plugins/${plugin.name}`);
    for (const [relative, entry] of Object.entries(files)) {
      if ('text' in entry) this.write(relative, bytesOf(entry));
      else if ('from' in entry) entry.from.copyTo(this.root, relative);
      else fs.symlinkSync(entry.link, placeUnder(this.root, relative));
    }
  }

  /**
   * Runs a command of the row's `setup`, or of a `meanwhile`. What it starts in the background lives as long as the
   * cell.
   */
  async runCommand(
    kind: 'setup' | 'meanwhile',
    command: string,
    harness: string[],
    { env, ...limits }: { env: Record<string, string>; seconds: number; signal?: AbortSignal },
  ): Promise<void> {
    const launcher = path.join(this.root, '.probe/harness');
    if (!statOf(launcher)) fs.writeFileSync(launcher, `#!/bin/sh\nexec ${shellLine(harness)} "$@"\n`, { mode: 0o755 });
    const options = { ...limits, cwd: this.workspace, env: { ...env, PROBE_HARNESS: launcher } };
    const ended = await this.scratch.run(['/bin/sh', '-c', command], options);
    if (ended.exitCode === 0 && !ended.cutShort) return;
    throw new RunError(`The ${kind} command "${clip(command.trim().replace(/\s+/g, ' '), 80)}" ${describeEnd(ended)}.`);
  }

  /** Joins the row's `instructions` into the file that the harness appends to its system prompt. */
  renderInstructions({ instructions }: Row): string | undefined {
    if (instructions.length === 0) return undefined;
    const text = instructions
      .map((source) => {
        if (typeof source !== 'string') return readRegularFile(source.location).toString();
        const found = this.read(source) ?? this.read(path.join(source, 'SKILL.md'));
        if (found === undefined)
          throw new RunError(`instructions: ${source} is no file, and no folder with a SKILL.md.`);
        return found;
      })
      .join('\n\n');
    this.write(instructionsFile, text);
    return text;
  }

  /** Returns the folder that the session starts in, and makes it if need be. */
  enter(cwd: string): string {
    const folder = path.join(this.root, cwd);
    if (!statOf(folder)) fs.mkdirSync(confine(this.root, cwd), { recursive: true });
    return folder;
  }
}
