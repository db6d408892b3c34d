// Installs the two releases that most tests run on. Without this, test files that start together on an empty cache
// would each download their own copy.
import { realHarness } from './cli.js';

await Promise.all(['2.1.303', '2.1.358'].map((version) => realHarness(version)));
