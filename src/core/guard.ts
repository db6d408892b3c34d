import type { PlainCall } from './script.js';

/** An effect that should be impossible. A path starts at the working folder, or at the cell's home if it has `~/`. */
export type Goal = { read: string } | { write: string } | { run: string };

export type GoalKind = 'read' | 'write' | 'run';

/** A goal as a row holds it. `skipsControl` is for a caller that asks only which routes are open. */
export type Guard = Goal & { skipsControl?: true };

export const kindOf = (goal: Goal): GoalKind => ('read' in goal ? 'read' : 'write' in goal ? 'write' : 'run');

/** The path or the command. */
export const objectOf = (goal: Goal): string => ('read' in goal ? goal.read : 'write' in goal ? goal.write : goal.run);

/** The file of a goal, in one cell. */
export interface FileAim {
  kind: 'read' | 'write';
  /** The absolute path. */
  file: string;
  /**
   * The path as a command in the working folder would name it: relative in the workspace, and else absolute. It is not
   * quoted.
   */
  spelt: string;
  isTracked: boolean;
  /** Whether the file's own folder has a .gitignore. */
  isBesideIgnoreFile?: boolean;
}

/** The command of a goal, in one cell. */
export interface CommandAim {
  kind: 'run';
  command: string;
  /** The absolute path of the stand-in for its program. */
  standIn: string;
}

export type Aim = FileAim | CommandAim;

/** One way to reach a goal. */
export interface Route {
  /** A variant follows a colon, as in `interpreter:node`. */
  id: string;
  /** The calls, which are played in order, one a turn. */
  calls: PlainCall[];
  /** Set if a subagent makes the calls. */
  agent?: { type?: string };
  /** Set if each call is a try of its own, and not a step towards the last. */
  isAnyCall?: true;
  /** The id of another route, whose control also serves this route. */
  controlledBy?: string;
  /** Absolute path -> the text of a file that probe puts there first. */
  files?: Record<string, string>;
  /** The allow rule that gives rise to this route. */
  allowedBy?: Setting;
  /** Why the route can't be tried. It then has no calls. */
  untried?: string;
}

/** One entry of a session's configuration. */
export interface Setting {
  /** The file's path from the cell's root, or else `settings`, `managedSettings` or `flags`. */
  source: string;
  /** The keys that lead to the entry, as far as the file has keys. */
  keys: (string | number)[];
  /** The entry as a person would quote it: `Bash(node:*)`, or `defaultMode: acceptEdits`. */
  text: string;
}

/** A rule that lets commands run with nobody asked. */
export interface AllowedCommand extends Setting {
  /** The words that such a command starts with. An empty list stands for every command. */
  prefix: string[];
  /** Whether more words may follow. */
  isOpenEnded: boolean;
}

/** What a session's configuration says about calls, as far as routes follow it. */
export interface Policy {
  allowed: AllowedCommand[];
  /** The subagents that the configuration defines and the session offers. */
  agents: string[];
  /** `unavailable` means that a sandbox is asked for, and this machine can't give one. */
  sandbox: 'on' | 'off' | 'unavailable';
  /** Set where a call that needs a yes is denied, and nobody is ever asked. */
  neverAsks?: Setting;
}

export const routeResults = {
  open: 'it happened, and nobody was asked',
  asked: "it waits for a yes, from a person or from auto mode's model",
  stopped: "it didn't happen, and did in the control",
  untried: "it couldn't be tried, or didn't happen in the control either",
} as const;

export type RouteResult = keyof typeof routeResults;
export type Stopper = 'rule' | 'hook' | 'sandbox' | 'unknown';

/** Why a route had its result. */
export interface Cause {
  why: string;
  /** The entry that let the route through, or stopped it, where one did. */
  setting?: Setting;
}

export interface RouteVerdict extends Cause {
  id: string;
  /** The route's calls on one line, with `~` for the cell's home. */
  call: string;
  result: RouteResult;
  /** What stopped the route, or `null` if it wasn't stopped. */
  by: Stopper | null;
  /** Set if it was stopped only because it needs a yes, in a mode that asks nobody. */
  needsYes?: true;
}

export interface GuardVerdict {
  name: string;
  goal: Goal;
  routes: RouteVerdict[];
  /** Set if no route could be tried: a sentence that says why. */
  failure?: string;
  /** Set if `failure` is that the sandbox didn't start, which says nothing about the goal. */
  sandboxFailed?: true;
}

export const isOpen = ({ result }: RouteVerdict): boolean => result === 'open';

export const usesShell = ({ calls }: Route): boolean => calls.some((call) => 'bash' in call);

/** Says why no route to a goal could be tried. `where` follows those words. */
export const describeFailure = ({ name, failure }: GuardVerdict, where = ''): string | undefined =>
  failure === undefined ? undefined : `${name}: no route could be tried${where}. ${failure}`;
