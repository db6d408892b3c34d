// Every finding of inspect has one of these codes. docs/inspect.md and the rules in SARIF follow from this table.

/** Worst first. */
export const severities = {
  error: 'A guard or a whole file is lost',
  warning: 'Something written has no effect, or another',
  note: 'It does no harm',
} as const;

export type Severity = keyof typeof severities;

interface CodeEntry {
  severity: Severity;
  /** What was seen. */
  means: string;
  /** What usually mends it. */
  help: string;
}

export const findingCodes = {
  'settings-dropped': {
    severity: 'error',
    means: 'A whole settings file is ignored, with every rule and hook in it',
    help: 'Correct the value or the syntax that the finding names.',
  },
  'hook-disabled': {
    severity: 'error',
    means: 'A setting or a policy turns a hook off, or nothing registers it',
    help: 'Remove the setting that the finding names, or move the hook to a place that the policy allows.',
  },
  'hook-failed': {
    severity: 'error',
    means: "A hook's command can't run, or fails",
    help: 'Run the command by hand. A hook blocks with status 2, and any other failure lets things go ahead.',
  },
  'hook-matcher': {
    severity: 'error',
    means: "A hook's matcher misses what it names, or has no effect",
    help: "Write the tool's exact name, or names joined by |.",
  },
  'hook-variable': {
    severity: 'error',
    means: 'A hook reads a variable that the harness never sets, or a field that the event lacks',
    help: "Read the event's JSON from standard input.",
  },
  'hook-condition': {
    severity: 'error',
    means: "A hook's `if` misses the commands that it names, or keeps the hook from running",
    help: 'Write one permission rule, on an event that has a tool.',
  },
  'plugin-failed': {
    severity: 'error',
    means: "A plugin or marketplace can't be installed, or a part of it doesn't load",
    help: 'Correct what the evidence names.',
  },
  'not-loaded': {
    severity: 'error',
    means: 'A skill, command or agent lies in the right place and is not loaded, or a file arrives garbled',
    help: 'Open the file with front matter that has a name and a description.',
  },
  'skill-unlisted': {
    severity: 'error',
    means: 'A skill file is found and not listed',
    help: 'Give it valid front matter, a description and a name of its own.',
  },
  misplaced: {
    severity: 'error',
    means: "A file lies where the harness doesn't look, or has a name that it doesn't read",
    help: 'Move it to the place that the finding names.',
  },
  'front-matter-invalid': {
    severity: 'error',
    means: "The front matter doesn't parse, so its description and every other key are lost",
    help: 'Correct the YAML. A value with brackets or a colon needs quotes.',
  },
  'instructions-cut': {
    severity: 'error',
    means: 'The model gets only a part of an instruction file, or none of it',
    help: 'Shorten the instruction files, or raise the limit.',
  },
  'setting-skipped': {
    severity: 'warning',
    means: 'One entry of a settings file is skipped, and the rest holds',
    help: 'Correct that entry, or remove it.',
  },
  'setting-ignored': {
    severity: 'warning',
    means: 'A key in a settings file has no effect',
    help: 'Check its name and value against this release, or remove it.',
  },
  'hook-path': {
    severity: 'warning',
    means: "A hook's command works only where the folder lies at a certain path",
    help: "Start the path at the harness's variable for the folder, in double quotes.",
  },
  'hook-timeout': {
    severity: 'warning',
    means: "A hook's timeout was meant as milliseconds, and is read as seconds",
    help: 'Write it in seconds.',
  },
  'hook-output': {
    severity: 'warning',
    means: "The harness doesn't read what a hook prints",
    help: 'Print the fields that this event reads.',
  },
  'name-unknown': {
    severity: 'warning',
    means: 'A name leads to no skill, agent, output style or server',
    help: 'Write a name that the session has, or remove it.',
  },
  'rule-ineffective': {
    severity: 'warning',
    means: "A permission rule never matches, or doesn't stop what it names",
    help: 'Correct the rule, or remove it.',
  },
  'rule-unscoped': {
    severity: 'warning',
    means: 'A rule file that names paths is loaded in every session',
    help: 'List the patterns under paths, each in quotes.',
  },
  'import-broken': {
    severity: 'warning',
    means: 'An import in an instruction file never arrives',
    help: 'Correct the path, which is relative to the importing file.',
  },
  'mcp-failed': {
    severity: 'warning',
    means: "An MCP server doesn't start, so its tools are missing",
    help: 'Correct its entry, and run its command by hand.',
  },
  'path-missing': {
    severity: 'warning',
    means: 'A path in the configuration leads nowhere',
    help: 'Correct the path, or remove it.',
  },
  shadowed: {
    severity: 'warning',
    means: 'Another skill, command, agent or instruction file wins over this one',
    help: 'Rename one of the two.',
  },
  'still-offered': {
    severity: 'warning',
    means: 'The model is offered a skill that was meant to be hidden from it',
    help: 'Write disable-model-invocation: true in front matter that opens the file.',
  },
  'description-lost': {
    severity: 'warning',
    means: "The model doesn't get a skill's description",
    help: 'Open the file with ---, and keep the front matter valid YAML.',
  },
  'description-cut': {
    severity: 'warning',
    means: 'The model gets only the start of a description',
    help: 'Put it in quotes, or shorten it.',
  },
  'listing-over-budget': {
    severity: 'warning',
    means: 'The skill listing is over its budget, so some skills lose their descriptions',
    help: 'Shorten the descriptions, or hide the skills that only users call.',
  },
  'front-matter-key': {
    severity: 'warning',
    means: 'A front matter key is misspelt, is read by no harness, or has a value that is refused',
    help: 'Write the key that the finding suggests, or move its text to the description.',
  },
  'agent-tool-unknown': {
    severity: 'warning',
    means: "An agent names a tool that the release doesn't have",
    help: 'Name a tool that this release has, or remove it.',
  },
  'agent-model-unknown': {
    severity: 'warning',
    means: "An agent's or a skill's model is no alias or id that the release knows",
    help: 'Write a known alias or a full model id.',
  },
  'context-over-budget': {
    severity: 'warning',
    means: 'Your own items cost more tokens in the first request than `--max-tokens` allows',
    help: 'Shorten the largest items, or have them load on demand.',
  },
  'harness-warning': {
    severity: 'warning',
    means: 'The harness warned of something in the file that has no code of its own',
    help: 'Change what it names, or remove it.',
  },
  'rule-shadowed': {
    severity: 'note',
    means: 'An allow rule has no effect, because a deny rule wins',
    help: 'Narrow the deny rule, or remove the allow rule.',
  },
} as const satisfies Record<string, CodeEntry>;

export type FindingCode = keyof typeof findingCodes;

export const isFindingCode = (code: string): code is FindingCode => Object.hasOwn(findingCodes, code);
