import { execa, execaSync } from 'execa';
import { isInside } from '../support/files.js';

// Where there is no /proc, `ps` and `lsof` list the processes.

interface ProcessEntry {
  pid: number;
  parent: number;
  /** The start time in milliseconds, exact to the second. It tells a process from a later one with the same id. */
  started: number;
}

const tableArguments = ['-ax', '-o', 'pid=', '-o', 'ppid=', '-o', 'lstart='];
const options = { reject: false, timeout: 5000, env: { LC_ALL: 'C', TZ: 'UTC' } };

export const parseTable = (text: string): ProcessEntry[] =>
  [...text.matchAll(/^ *(\d+) +(\d+) +(\S.*)$/gm)].map(([, pid, parent, date]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started: Date.parse(`${date} UTC`),
  }));

/** The processes in the output of `ps -E` that have this root in their environment. */
export const parseMarked = (text: string, root: string): number[] =>
  text
    .split('\n')
    .filter((line) => `${line} `.includes(` PROBE_ROOT=${root} `))
    .map((line) => Number.parseInt(line, 10));

/** The processes in the output of `lsof -d cwd -Fpn` that work inside this root. */
export const parseWorkingIn = (text: string, root: string): number[] =>
  [...text.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)$/gm)].flatMap(([, pid, folder = '']) =>
    isInside(root, folder) ? Number(pid) : [],
  );

/** Remembers the descendants of some processes, which lose their parent when it exits. */
export class Lineage {
  private readonly noted = new Map<number, number>();
  private readonly since: number;

  constructor(now = Date.now()) {
    this.since = Math.floor(now / 1000) * 1000;
  }

  /**
   * Notes `leaders`, and every descendant of them or of a process noted earlier. Returns the noted processes that still
   * run.
   */
  note(table: ProcessEntry[], leaders: number[] = []): number[] {
    const family = new Set(
      table.filter(({ pid, started }) => leaders.includes(pid) || this.noted.get(pid) === started),
    );
    for (const { pid, started } of family) {
      this.noted.set(pid, started);
      for (const entry of table) if (entry.parent === pid) family.add(entry);
    }
    return [...family].map(({ pid }) => pid);
  }

  /**
   * Lists the noted processes and those in `working`. An older process in `working`, such as a user's shell, is left
   * out.
   */
  findOrphans(table: ProcessEntry[], working: number[]): number[] {
    const young = table.filter(({ pid, started }) => working.includes(pid) && started >= this.since);
    return this.note(
      table,
      young.map(({ pid }) => pid),
    );
  }

  /** Keeps noting the descendants of a process until the returned function is called. */
  follow(pid: number): () => void {
    let isOver = false;
    let timer: NodeJS.Timeout;
    const look = async () => {
      const { stdout = '' } = await execa('/bin/ps', tableArguments, options);
      if (isOver) return;
      this.note(parseTable(stdout), [pid]);
      timer = setTimeout(look, 200);
    };
    timer = setTimeout(look, 50);
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }
}

/** macOS hides the environment of its own programs, such as /bin/sh, so those are found by descent or folder. */
export function findWithPs(root: string, lineage?: Lineage): number[] {
  const outputOf = (file: string, args: string[]) => execaSync(file, args, options).stdout ?? '';
  const marked = parseMarked(outputOf('/bin/ps', ['-axEww', '-o', 'pid=,command=']), root);
  if (!lineage) return marked;
  const folders = outputOf('/usr/sbin/lsof', ['-nPw', '-a', '-d', 'cwd', '-u', String(process.getuid?.()), '-Fpn']);
  const orphans = lineage.findOrphans(parseTable(outputOf('/bin/ps', tableArguments)), parseWorkingIn(folders, root));
  return [...new Set([...marked, ...orphans])];
}
