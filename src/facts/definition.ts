import type { Facts, FactValue } from '../core/fact.js';
import type { Row } from '../core/row.js';
import type { Session } from './session.js';

/** What `derive` gives where the harness has no source for a fact. */
export const unsupported = Symbol('unsupported');
/** What `derive` gives where the recording doesn't hold what the fact needs. */
export const notRecorded = Symbol('not recorded');

export type Derived = FactValue | typeof unsupported | typeof notRecorded;

/** `given`: what the model is given or may do. `bookkeeping`: the harness's own counts and lists. */
type FactRank = 'given' | 'bookkeeping';

interface CommonDefinition {
  /** A family's name ends in a placeholder, as in `markers.<text>`. */
  name: string;
  type: 'number' | 'text' | 'boolean' | 'list';
  /** One line of Markdown, for docs/facts.md and the editor's schema. */
  doc: string;
  rank: FactRank;
  /**
   * For a bookkeeping fact, returns the part that stems from the user's own plugins and skills. Its change ranks as
   * `given`.
   */
  usersPart?(facts: Facts, name: string): FactValue;
  /**
   * Raise this when `derive` gives another value for the same recording. Two revisions are never compared.
   * Stored cells whose rows expect the fact are then out of date, unless `derive/corrections.ts` spares them.
   */
  revision: number;
  /** If false, the fact is compared only when watched or expected, and stays out of git unless the matrix asks about it. */
  compared: boolean;
  /** The fact is stored where git sees it, although it isn't compared. */
  alwaysTracked?: true;
  /** The fact also has a `child.<marker>.` form. */
  perThread?: true;
  /** The fact describes a request, so it is `null` if the session made none. */
  needsRequest?: true;
  /** The fact follows from the calls that a model chose to make, so a live run doesn't judge it. */
  followsModel?: true;
  /** The only values that the fact, or an item of it, can have. */
  values?: readonly string[];
  /** The family's members are things that a row sets up or calls, never ones that the harness brings by itself. */
  isConfigured?: true;
  /** The definitions whose change can explain a change of this fact, so that a report says the cause once. */
  explainedBy?: string[];
  /**
   * Words for a heading: the noun for the fact or its items, and what the harness does with one, as in "offers" a
   * "skill".
   */
  wording?: { noun: string; verb?: string };
  /** How a table says a value, if not as `name: value`. */
  phrase?(value: string): string;
}

/** One fact, or a family whose members the row names. */
interface ClosedDefinition extends CommonDefinition {
  /** Member -> what the row asks of it beyond its name, if anything. */
  members?(row: Row, child?: string): Record<string, unknown>;
  derive(session: Session, member: string, child?: string): Derived;
}

/** A family whose members only the session knows. */
interface OpenDefinition extends CommonDefinition {
  deriveMembers(session: Session): Record<string, FactValue> | typeof unsupported;
}

export type FactDefinition = ClosedDefinition | OpenDefinition;

/** The definitions under one heading of docs/facts.md. */
export interface FactGroup {
  title: string;
  /** Markdown to go below the table. */
  notes?: string;
  /** Set if only this harness has these facts. */
  harness?: string;
  definitions: FactDefinition[];
}

/** What most definitions start from. */
export const given = { rank: 'given', revision: 1, compared: true } as const;
export const bookkeeping = { ...given, rank: 'bookkeeping' } as const;
/** What the definitions of prose and sizes start from. */
export const prose = { ...given, compared: false } as const;

export const isOpenFamily = (definition: FactDefinition): definition is OpenDefinition => 'deriveMembers' in definition;

/** What comes before a family's member, or `undefined` for a single fact. */
export const prefixOf = ({ name }: FactDefinition): string | undefined => /^(.+\.)<\w+>$/.exec(name)?.[1];
