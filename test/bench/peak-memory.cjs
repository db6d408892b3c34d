// Preloaded into probe, to report the peak resident size of its own process.
process.on('exit', () => process.stderr.write(`\npeak ${process.resourceUsage().maxRSS}\n`));
