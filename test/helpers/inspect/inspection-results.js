// Answers of inspect, made by hand for the tests of how they are weighed and shown.
import { estimateTokens } from '#src/inspect/tokens.js';
import { inspectionBlocks } from '#src/report/inspection/answer.js';
import { renderTerminal } from '#src/report/render/terminal.js';

export const finding = (more) => ({
  ...{ code: 'not-loaded', severity: 'error', file: 'a.md', line: 3, subject: 'a' },
  ...{ message: 'It is lost.', evidence: 'Not listed.', fix: 'Move it.', ...more },
});

export const item = (name, more) => ({ kind: 'skill', name, file: `${name}.md`, state: 'offered', bytes: 10, ...more });

export function result(more) {
  const found = {
    ...{ harness: 'h', title: 'H', version: '1.0.0', model: 'm', findings: [], ignored: [], entryUses: [], items: [] },
    ...{ context: { system: 100, tools: 400 }, notChecked: [], gaps: { notRun: {}, others: 0 }, trustedOnly: [] },
    ...more,
  };
  return { ...found, ...estimateTokens(found, [], { start: '' }) };
}

export const shown = (...results) => renderTerminal(inspectionBlocks('repo', results), { width: 80, colour: false });
