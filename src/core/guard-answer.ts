import type { JsonObject } from '../support/json.js';
import type { GuardVerdict, RouteVerdict } from './guard.js';
import type { Inspection, Place } from './inspection.js';

// What `probe guard` finds in a folder.

/** A route's verdict. `place` is where its `setting` stands, if that is in one of the folder's files. */
export interface PlacedRoute extends RouteVerdict {
  place?: Place;
  /** With a base: whether the route is open here, and wasn't there. */
  isNew?: boolean;
}

export interface PlacedGuard extends GuardVerdict {
  routes: PlacedRoute[];
  /** The entry of `.probe.yaml`, or the rule or sandbox setting, that states the goal. */
  statedAt?: Place & { text: string; isAtBase?: true };
}

/** Settings that close open routes. */
export interface Remedy {
  /** The settings to add. */
  settings: JsonObject;
  /** The allow rules to remove. */
  remove: string[];
  /** The dotted key of another list -> the entries to remove from it. Absent if there are none. */
  removeFrom?: Record<string, string[]>;
  /** Whether the routes were run again with these changes, and those that aren't in `stillOpen` were no longer open. */
  verified: boolean;
  stillOpen: { guard: string; route: string }[];
  /** What the changes take away or need, as sentences. */
  costs: string[];
  /** The file to which `settings` are best added. Its path is written as in a `Place`. */
  file: string;
}

/** The answer for one version of one harness. */
export interface GuardAnswer extends Pick<Inspection, 'notChecked' | 'gaps'> {
  harness: string;
  /** The harness's name for people. */
  title: string;
  version: string;
  /** The folder's commit, with whether its files differ from that. `null` outside a repository. */
  commit: { id: string; isDirty: boolean } | null;
  /** The files that hold the rules, hooks and sandbox settings, and a digest of their text. */
  policy: { files: string[]; digest: string };
  guards: PlacedGuard[];
  remedy: Remedy | null;
  /** The commit that `isNew` compares with, and the programs that didn't run there, counted by kind. */
  base?: { ref: string; notRun?: Record<string, number> };
}
