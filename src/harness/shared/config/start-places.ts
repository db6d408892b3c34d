// The parts from which each harness builds `Places.readAtStart`. Each is the source of a regular expression.

/** A folder of skills, a skill's folder and its SKILL.md. A skill's other files are read only when it runs. */
export const skillsFolder = 'skills(/(?!README\\.md$)[^/]+(/SKILL\\.md)?)?';

/** A folder of definitions, the folders below it, and the files in them that have one of the extensions. */
export const definitionsIn = (folders: string, extensions: string): string =>
  `(${folders})(/[^.]+(\\.(.*\\.)?(${extensions}))?)?`;

/** A harness's folder and the named places in it. */
export const dotFolder = (name: string, ...places: string[]): string => `\\.${name}(/(${places.join('|')}))?`;

export const anyPlaceOf = (...places: string[]): RegExp => new RegExp(`^(${places.join('|')})$`);
