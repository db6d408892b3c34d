import type { Rewrite } from '../../../facts/session.js';

/** Takes out what Claude Code itself words differently on each run. */
export const normalise: Rewrite = (text) =>
  text
    .replace(/\b(cc_version|cch)=[\w.]+/g, '$1=<varies>')
    .replace(/(OS Version: ).*/g, '$1<os>')
    .replace(/<total_tokens>\d+/g, '<total_tokens><count>')
    .replace(/\b(duration_ms(?:: |>))\d+/g, '$1<count>')
    .replace(/\ba[0-9a-f]{16}\b/g, '<id>')
    .replace(/(agentId: |ID: |tasks\/)[0-9a-z]{7,9}\b/g, '$1<id>')
    .replace(/(tool-results\/)[\w-]+/g, '$1<id>')
    .replace(/(?<=Recent commits:\n)(?:[0-9a-f]{7,} .*\n?)+/g, (commits) => commits.replace(/^\S+/gm, '<commit>'))
    .replace(/\/claude-\d+\//g, '/claude-<uid>/');
