// Resolves and installs one spec as a run would, and prints what came of it. DISTRUSTED names a folder to distrust.
import { findHarness } from '#src/harness/registry.js';
import { Cache } from '#src/install/cache.js';
import { distrustFolder } from '#src/install/distrust.js';
import { Installer } from '#src/install/installer.js';
import { UnavailableError } from '#src/install/npm.js';
import { Versions } from '#src/install/versions.js';

if (process.env.DISTRUSTED) distrustFolder(process.env.DISTRUSTED);
const [spec, alsoList] = process.argv.slice(2);
const [harness, cache] = [findHarness(), new Cache()];
const versions = new Versions(harness, cache);
const installer = new Installer(harness, cache, () => {});
try {
  const target = await versions.resolveOne(spec);
  const { command, folder } = await installer.get(target);
  const releases = alsoList && (await versions.releases());
  console.log(JSON.stringify({ version: target.version, program: command.at(-1), folder, releases }));
} catch (error) {
  const fault = error instanceof UnavailableError ? 'environment' : error.name;
  console.log(JSON.stringify({ fault, message: error.message }));
}
await installer.close();
