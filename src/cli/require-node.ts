// The command line loads this first, because its other modules crash on a Node without this function.
if (typeof process.getBuiltinModule !== 'function') {
  console.error(`probe: This is Node ${process.versions.node}. Use Node 20.19 or a later 20, or 22.9 or newer.`);
  process.exit(3);
}
