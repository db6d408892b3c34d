/** What a matrix may ask for. Each is far above real use, and refused before any work is done. */
export const limits = {
  fileBytes: 2_000_000,
  /** Values in the file once every alias is written out, and the characters in them. */
  values: 200_000,
  characters: 50_000_000,
  depth: 64,
  extendsChain: 100,
  /** Rows times versions times repeats, in one run of one matrix. */
  cells: 10_000,
  fixtureFiles: 50_000,
  fixtureBytes: 500_000_000,
  timeoutSeconds: 86_400,
};
