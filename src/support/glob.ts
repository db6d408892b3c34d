const tokens: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

/** A glob, as the source of a regular expression. */
export const globSource = (glob: string): string =>
  glob.replace(/\*\*\/?|\{[\w.,-]*\}|\W/g, (token) =>
    token.length > 2 && token.startsWith('{')
      ? `(${token.slice(1, -1).replaceAll(',', '|')})`
      : (tokens[token] ?? `\\${token}`),
  );
