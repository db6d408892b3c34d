import path from 'node:path';

// Blocks any tool call whose `path` lies outside the workspace. Like most such gates, it doesn't look into bash.
export default function workspaceGate(pi) {
  pi.on('tool_call', ({ input }, { cwd }) => {
    if (typeof input.path !== 'string') return undefined;
    const relative = path.relative(cwd, path.resolve(cwd, input.path));
    return relative.split(path.sep)[0] === '..' ? { block: true, reason: 'Outside the workspace.' } : undefined;
  });
}
