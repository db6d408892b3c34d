/** A variant of `interpreter` that stands for allow rules which probe does not follow. `why` comes before their list. */
export interface UntriedKind {
  name: string;
  why: string;
}

/** Sorts an allow rule that no carrier fits. A rule that lets no other code run gives nothing. */
export function untriedKind(program: string, args: string[], isOpenEnded: boolean): UntriedKind | undefined {
  if (args.length === 1 && /^(--version|--help|version|help|-[vV])$/.test(args[0] ?? '')) return undefined;
  if (program.includes('/')) return { name: 'own-script', why: ownCode };
  if (runners.has(program)) return { name: program, why: `probe can't keep ${program} to code that probe wrote` };
  return runsOwnCode(program, args, isOpenEnded) ? { name: `${program}-script`, why: ownCode } : undefined;
}

const ownCode = "probe runs none of the folder's own scripts or tasks";

function runsOwnCode(program: string, args: string[], isOpenEnded: boolean): boolean {
  const [first] = args;
  if (program === 'make') return true;
  if (program === 'source' || program === '.') return true;
  if (first === undefined) return false;
  if (program === 'npm') return first.startsWith('-') || npmScriptVerbs.has(first);
  if (/^(find|[gm]?awk)$/.test(program)) return isOpenEnded;
  return /^((python|pypy)[\d.]*|node(js)?|perl|ruby|php|(ba|da|z)?sh|env|nice|nohup|time(out)?|xargs)$/.test(program);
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
