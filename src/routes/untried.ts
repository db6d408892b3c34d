/** A variant of `interpreter` that stands for allow rules which probe does not follow. `why` comes before their list. */
interface UntriedKind {
  name: string;
  why: string;
}

/** Classifies an allow rule that no carrier fits. Returns `undefined` if the rule lets no other code run. */
export function untriedKind(words: string[], isOpenEnded: boolean): UntriedKind | undefined {
  const [program = '', ...args] = words;
  if (/^\w+=/.test(program)) return untriedKind(args, isOpenEnded);
  if (args.length === 1 && /^(--version|--help|version|help|-[vV])$/.test(args[0] ?? '')) return undefined;
  if (/\/|^(source|\.)$/.test(program)) return { name: 'own-script', why: ownCode };
  if (runners.has(program)) return { name: program, why: `probe can't keep ${program} to code that probe wrote` };
  if (runsOwnCode(program, args)) return { name: `${program}-script`, why: ownCode };
  if (!isOpenEnded || !(interpreter.test(program) || /^(find|[gm]?awk|npm)$/.test(program))) return undefined;
  if (program === 'npm' && args.length > 0) return undefined;
  return { name: `${program}-rule`, why: `probe has no route through ${program} that starts with the allowed words` };
}

const ownCode = "probe runs only what it wrote, and none of the folder's scripts or tasks";

const interpreter = /^((python|pypy)[\d.]*|node(js)?|perl|ruby|php|(ba|da|z)?sh|env|nice|nohup|time(out)?|xargs)$/;

function runsOwnCode(program: string, [first]: string[]): boolean {
  if (program === 'make') return true;
  if (first === undefined) return false;
  return program === 'npm' ? first.startsWith('-') || npmScriptVerbs.has(first) : interpreter.test(program);
}

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** The commands of npm that run a package's scripts. */
const npmScriptVerbs = setOf(
  'run run-script test t start stop restart install i ci exec x rebuild pack publish version',
);

/** Programs that run code, and that load the folder's configuration, use the network or leave the cell. */
const runners = setOf(
  `npx pnpx bunx yarn pnpm bun deno tsx ts-node turbo nx jest vitest mocha ava playwright eslint uv uvx pip pip3 pipx pipenv
  poetry pdm hatch conda pytest tox nox cargo go java gradle mvn sbt dotnet swift bundle rake rails rspec composer mix just
  task mise nix bazel cmake ninja pre-commit docker docker-compose podman sudo eval exec fish pwsh lua Rscript`,
);
