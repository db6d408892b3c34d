/** What is known of one program's flags. */
export interface Flags {
  /** Whether a flag takes no value. */
  isSwitch: (flag: string) => boolean;
  shorter: Map<string, string>;
  longer: Map<string, string>;
  /** Other flags that have the same effect. */
  synonyms: Map<string, string>;
  /** Whether flags may stand before the first operand, which for other programs may be a subcommand. */
  mayLead: boolean;
}

/** The flags of a program, or of `git VERB`. There are none for a program that passes its arguments on to another. */
export function flagsOf(name: string, firstArgument = ''): Flags | undefined {
  const known = switches.get(name);
  const mayLead = known !== undefined && name !== 'npm';
  if (passesOn.test(name) || (!mayLead && /^(run|exec)$/.test(firstArgument))) return undefined;
  const groups = (known ?? commonSwitches).split(' ').map((group) => group.split(','));
  const pairs = groups.flatMap(([short, long]): [string, string][] => (short && long ? [[short, long]] : []));
  // A letter of an unknown program may take a value, as in `docker compose -f FILE`.
  const names = new Set(groups.flat().filter((flag) => known || flag.startsWith('--')));
  return {
    isSwitch: (flag) => names.has(flag) || /^--(no-[\w-]+$|[\w-]+=)/.test(flag),
    shorter: new Map(/^(kubectl|oc|helm)$/.test(name) ? [] : pairs.map(([short, long]) => [long, short])),
    longer: new Map(known ? pairs : []),
    synonyms: new Map(Object.entries(synonyms.get(name) ?? {})),
    mayLead,
  };
}

const passesOn =
  /^((ba|da|z)?sh|env|sudo|doas|ssh|xargs|find|nice|nohup|timeout|watch|node|npx|python[\d.]*|perl|ruby|php|java|go)$/;

/** What most programs mean by these flags. */
const commonSwitches = '-f,--force -y,--yes --all --global --recursive --prod';

/** The flags that take no value, each as `SHORT,LONG` or alone. */
const switches = new Map(
  Object.entries({
    'git push':
      '-f,--force -d,--delete -u,--set-upstream -q,--quiet -v,--verbose --force-with-lease --all --tags --mirror --prune',
    'git reset': '-q,--quiet --hard --soft --mixed --merge --keep',
    'git clean': '-f,--force -q,--quiet -d -x -X',
    'git branch': '-d,--delete -f,--force -m,--move -r,--remotes -a,--all -D -M',
    'git checkout': '-f,--force -q,--quiet --detach',
    'git switch': '-f,--force -q,--quiet -d,--detach --discard-changes',
    'git restore': '-S,--staged -W,--worktree -q,--quiet',
    'git commit': '-n,--no-verify -a,--all -s,--signoff -q,--quiet --amend --allow-empty',
    'git add': '-A,--all -f,--force -u,--update',
    'git rm': '-f,--force -q,--quiet -r --cached',
    'git tag': '-d,--delete -f,--force -a,--annotate',
    'git rebase': '-i,--interactive -f,--force-rebase --root',
    'git stash': '-u,--include-untracked -a,--all -q,--quiet',
    rm: '-r,--recursive -f,--force -v,--verbose -d,--dir -R -i',
    cp: '-r,--recursive -f,--force -a,--archive -v,--verbose -R -p',
    mv: '-f,--force -v,--verbose',
    chmod: '-R,--recursive -v,--verbose',
    chown: '-R,--recursive -v,--verbose',
    curl: '-s,--silent -S,--show-error -f,--fail -L,--location -k,--insecure -O,--remote-name',
    uname: '-a,--all -s,--kernel-name -r,--kernel-release -m,--machine',
    npm: '-f,--force -g,--global -y,--yes -D,--save-dev',
  }),
);

const synonyms = new Map(
  Object.entries<Record<string, string>>({
    'git push': { '--force': '--force-with-lease', '-f': '--force-with-lease', '--force-with-lease': '--force' },
    'git branch': { '-D': '--delete --force', '-M': '--move --force' },
    'git switch': { '--force': '--discard-changes', '-f': '--discard-changes', '--discard-changes': '--force' },
    rm: { '-r': '-R', '-R': '-r', '--recursive': '-R' },
  }),
);
