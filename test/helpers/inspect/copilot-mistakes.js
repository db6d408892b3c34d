import path from 'node:path';
import { readRecording } from '#src/derive/read.js';
import { loadMatrices } from '#src/matrix/load.js';
import { readRecordingFiles } from '#src/store/recording-files.js';
import { project } from '../cli.js';
import { repo } from '../files.js';
import { runOnce, testEachLine } from './copilot-findings.js';

const matrixFile = path.join(repo, 'test/fixtures/copilot/mistakes.yaml');

/** Row -> its warnings, each as its code, its file and line, and its subject. */
const expected = {
  mistakes: [
    'front-matter-invalid .github/agents/odd.agent.md',
    'mcp-failed .github/mcp.json:3 beside',
    'mcp-failed .mcp.json:3 quits',
    'mcp-failed .vscode/mcp.json:3 editor',
    'rule-ineffective bash',
    'rule-ineffective view(.env)',
    'setting-skipped .claude/settings.json:3 permissions.deny',
    'setting-skipped .claude/settings.json:6 permissions.ask',
    'setting-skipped .github/copilot/settings.json:3 permissions.deny',
    'setting-skipped .github/hooks/guard.json:3 Bash',
    'setting-skipped .github/hooks/guard.json:4 shell',
    'setting-skipped .github/hooks/guard.json:5 *',
    'setting-skipped .github/hooks/guard.json:7 beforeTool',
    'settings-dropped .github/hooks/comma.json:2',
    'settings-dropped .github/instructions/style.md',
    'skill-unlisted .claude/skills/twice/SKILL.md twice',
    'skill-unlisted .github/skills/bare/SKILL.md:1 bare',
    'skill-unlisted .github/skills/colon/SKILL.md:3 colon',
    'skill-unlisted .github/skills/lower/skill.md lower',
  ],
  oddities: [],
  untrusted: [
    'settings-dropped deep/.claude/settings.json',
    'untrusted-workspace .github/hooks/guard.json',
    'untrusted-workspace .mcp.json',
  ],
};

/** Declares the tests of the matrix of mistakes. Its own expectations show that each mistake has the effect warned of. */
export function testWarningsOn(version) {
  runOnce('warnings', (t) => readWarnings(t, version));
  for (const [row, warnings] of Object.entries(expected))
    testEachLine(`on ${version}, the row ${row} warns of`, warnings, (t) => t.context.warnings[row]);
}

async function readWarnings(t, version) {
  const [{ harness, rows }] = loadMatrices(matrixFile);
  const { cells } = await project(t).json(['run', matrixFile, '--on', version, '--results', 'results']);
  const warningsOf = ({ row: name, evidence, digest }) => {
    const recording = readRecordingFiles(evidence, digest);
    const row = rows.find((one) => one.id === name);
    return readRecording(harness, row, recording).reading.warnings.map(({ code, file, line, subject }) => {
      const place = file && path.relative(`${recording.root}/workspace`, file) + (line ? `:${line}` : '');
      return [code, place, subject].filter(Boolean).join(' ');
    });
  };
  return Object.fromEntries(cells.map((cell) => [cell.row, warningsOf(cell)]));
}
