import type { Leaf } from '../../../support/json.js';
import { shellQuote } from '../../../support/text.js';
import type { Locks } from '../../harness.js';

const pluginOf = (skill: string): string | undefined => (skill.includes(':') ? skill.split(':')[0] : undefined);

export const locks: Locks = {
  switches: [{ path: ['disableBundledSkills'], value: true }],

  forSkill(skill, allowed, pluginIds) {
    const override: Leaf = { path: ['skillOverrides', skill], value: 'off' };
    const plugin = pluginOf(skill);
    const id = plugin !== undefined && !allowed.map(pluginOf).includes(plugin) && pluginIds[plugin];
    return id ? [{ path: ['enabledPlugins', id], value: false }, override] : [override];
  },

  lastResort(skills, allowed) {
    const sharesPlugin = skills.some(
      (skill) => pluginOf(skill) !== undefined && allowed.map(pluginOf).includes(pluginOf(skill)),
    );
    const cause = sharesPlugin
      ? "skillOverrides does not act on a plugin's skills, and turning the plugin off would take an allowed skill with it"
      : 'no setting that turns skills off acts on them in this version';
    return {
      reason: `${cause}. A deny rule keeps such a skill from running, though it stays offered`,
      settings: { permissions: { deny: skills.map((skill) => `Skill(${skill})`) } },
    };
  },

  usage: (file) => `claude --settings ${shellQuote(file)}`,
};
