- id: probe-inspect
  name: probe inspect
  description: Find agent configuration that has no effect, by running the real harness.
  language: node
  entry: probe inspect
  pass_filenames: false
  # A hook's script or an imported file can lie anywhere. `always_run: true` covers those too.
  files: &configuration (^|/)(\.(agents|claude|claude-plugin|codex|codex-plugin|pi)/|\.github/(agents|copilot|extensions|hooks|instructions|plugin|skills)/|\.github/(lsp|mcp)\.json$|(AGENTS|CLAUDE|GEMINI|SKILL)(\.local|\.override)?\.md$|copilot-instructions\.md$|hooks\.json$|\.mcp\.json$|\.probe\.yaml$)

- id: probe-guard
  name: probe guard
  description: Try the everyday routes past each deny rule, hook and sandbox.
  language: node
  entry: probe guard --if-present
  pass_filenames: false
  files: *configuration
