export const isRuleFile = (file: string): boolean => /^(~\/|(\.\.\/)*)\.claude\/rules\/.*\.md$/.test(file);

/** Whether a file is named as instructions, and lies in the inspected folder, below it, above it or in the home. */
export const isInstructions = (file: string): boolean =>
  isRuleFile(file) ||
  /^~\/\.claude\/CLAUDE\.md$|^~\/.*\/MEMORY\.md$|^((\.\.\/)+(\.claude\/)?|(?!\.\.\/|~\/).*\/)?(CLAUDE(\.local)?|AGENTS)\.md$/.test(
    file,
  );
