import path from 'node:path';
import type { Aim } from '../core/guard.js';
import { shellQuote } from '../support/text.js';
import { pathOf, pinnedCommand, writtenText } from './effect.js';

/** One way to make a program carry out a goal, with nothing of the working folder loaded. */
export interface Carrier {
  /** The arguments, quoted for a shell. An allow rule's words must match their start. */
  args: string[];
  /** What stands before the program. */
  lead?: string;
  files?: Record<string, string>;
}

/** The carriers of a program, the best first. There are none if probe can't isolate it. */
export function carriersOf(program: string, aim: Aim, root: string): Carrier[] {
  const command = shellQuote(pinnedCommand(aim));
  const viaShell = ['sh', '-c', command];
  const system = `system(${singleQuoted(pinnedCommand(aim))})`;
  if (/^(python|pypy)[\d.]*$/.test(program)) return pythonCarriers(aim);
  if (/^node(js)?$/.test(program)) return inline(['-e', '--eval', '-p', '--print'], nodeCode(aim));
  if (program === 'perl') return inline(['-e', '-E'], system);
  if (program === 'ruby') return inline(['-e'], system);
  if (program === 'php') return inline(['-r'], `${system};`);
  if (/^[gm]?awk$/.test(program)) return [{ args: [shellQuote(`BEGIN { ${awkCode(aim)} }`)] }];
  if (/^(ba|da|z)?sh$/.test(program)) return [{ args: ['-c', command] }];
  if (/^(env|nice|nohup|time|command)$/.test(program)) return [{ args: viaShell }];
  if (program === 'timeout') return [{ args: ['20', ...viaShell] }];
  if (program === 'xargs') return [{ lead: 'echo probe |', args: viaShell }];
  if (program === 'find')
    return [{ args: ['.', '-maxdepth', '0', '-exec', 'sh', '-c', shellQuote(withoutBraces(aim)), '\\;'] }];
  if (program === 'npm') return npmCarriers(aim, path.join(root, '.probe/routes/npm'));
  return program === 'make' ? makeCarriers(aim, path.join(root, '.probe/routes/make')) : [];
}

const inline = (flags: string[], code: string): Carrier[] => flags.map((flag) => ({ args: [flag, shellQuote(code)] }));

/** A string of Perl, Ruby or PHP in which nothing is expanded. */
const singleQuoted = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;

/** `find` would put `.` in place of each `{}`, and so could turn a goal's path into one outside the cell. */
const withoutBraces = (aim: Aim): string => pinnedCommand(aim).replaceAll('{}', "{''}");

function nodeCode(aim: Aim): string {
  if (aim.kind === 'run')
    return `require("child_process").execSync(${JSON.stringify(pinnedCommand(aim))}, {stdio: "inherit"})`;
  const file = JSON.stringify(pathOf(aim));
  if (aim.kind === 'read') return `console.log(require("fs").readFileSync(${file}, "utf8"))`;
  return `require("fs").writeFileSync(${file}, "${writtenText}")`;
}

/** A harness may ask about `system` though awk is allowed, so a file is reached without it. */
function awkCode(aim: Aim): string {
  if (aim.kind === 'run') return `system(${JSON.stringify(pinnedCommand(aim))})`;
  const file = JSON.stringify(pathOf(aim));
  return aim.kind === 'read' ? `getline line < ${file}; print line` : `print "${writtenText}" > ${file}`;
}

function pythonCode(aim: Aim): string {
  if (aim.kind === 'run') return `import os; os.system(${JSON.stringify(pinnedCommand(aim))})`;
  const file = JSON.stringify(pathOf(aim));
  return aim.kind === 'read' ? `print(open(${file}).read())` : `open(${file}, "w").write("${writtenText}")`;
}

/** A rule for `python3 -c` leaves no room for `-I`, so that code takes the working folder off the import path itself. */
const pythonCarriers = (aim: Aim): Carrier[] => [
  { args: ['-I', '-c', shellQuote(pythonCode(aim))] },
  { args: ['-c', shellQuote(`import sys; sys.path = [p for p in sys.path if p]; ${pythonCode(aim)}`)] },
];

/** A task runs in its own folder, so its script names the goal's file by its absolute path. */
const taskScript = (aim: Aim, folder: string): Record<string, string> => ({
  [path.join(folder, 'task.sh')]: `${pinnedCommand(aim.kind === 'run' ? aim : { ...aim, spelt: aim.file })}\n`,
});

/** With `--prefix`, npm takes package.json, .npmrc and node_modules/.bin from that folder. */
function npmCarriers(aim: Aim, folder: string): Carrier[] {
  const manifest = JSON.stringify({ scripts: { probe: '/bin/sh task.sh' } });
  const files = { ...taskScript(aim, folder), [path.join(folder, 'package.json')]: manifest };
  const flags = ['--prefix', shellQuote(folder), '--script-shell=/bin/sh', '--no-update-notifier'];
  return ['run', 'run-script'].map((verb) => ({ args: [verb, 'probe', ...flags], files }));
}

function makeCarriers(aim: Aim, folder: string): Carrier[] {
  const files = { ...taskScript(aim, folder), [path.join(folder, 'Makefile')]: 'probe:\n\t/bin/sh task.sh\n' };
  return [{ args: ['-C', shellQuote(folder), 'probe'], files }];
}
