// The files of Claude Code's plugins and marketplaces.
export const marketplaceFile = '.claude-plugin/marketplace.json';

export const skill = (name) => `---\ndescription: Keeps ${name}.\n---\nBody.\n`;
export const entry = (name, more) => ({ name, source: `./${name}`, ...more });
export const hooksRunning = (command) => ({ SessionStart: [{ hooks: [{ type: 'command', command }] }] });

/** The first entry is on line 3, and each has a line of its own. */
export const marketplace = (entries, more) =>
  `${JSON.stringify({ name: 'mk', owner: { name: 'Ann' }, ...more }).slice(0, -1)},\n"plugins": [\n${entries.map((own) => JSON.stringify(own)).join(',\n')}\n]}\n`;

/** A plugin with one skill, `notes`. The manifest's name is on line 2. */
export const plugin = (name, manifest = {}, folder = name) => ({
  [`${folder}/.claude-plugin/plugin.json`]: JSON.stringify({ name, ...manifest }, null, 2),
  [`${folder}/skills/notes/SKILL.md`]: skill('notes'),
});
