/** Whether a matcher leaves anything out. */
export const isSelectiveMatcher = (matcher = ''): boolean => !/^(\.?\*|\.\+|)$/.test(matcher);

/** The names in a list, in an anchored list, or in a permission rule such as `Bash(git *)`. */
export const namesInMatcher = (matcher: string): string[] =>
  matcher
    .replace(/(?<=\w)\([^)]*\)(?![?*])/g, '')
    .replace(/^\^?\((\?:)?(.*)\)\$?$/, '$2')
    .split(/[|, ]+/)
    .map((name) => name.replace(/^\^|\$$/g, ''))
    .filter(Boolean);
