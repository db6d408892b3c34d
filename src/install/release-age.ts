import type { Scratch } from '../process/scratch.js';
import { type JsonObject, parseMap, toList } from '../support/json.js';
import { configFlags, runNpm } from './npm-config.js';

interface Cutoff {
  /** npm installs nothing that was published after this time, in milliseconds. */
  time: number;
  /** The setting that causes the limit, such as `min-release-age=7`. */
  setting: string;
}

/** Returns the limit that npm's `before` or `min-release-age` puts on a package. */
export async function cutoffFor(scratch: Scratch, name: string, signal?: AbortSignal): Promise<Cutoff | undefined> {
  const flags = await configFlags(scratch, signal);
  const list = async (json: boolean) =>
    (await runNpm(scratch, ['config', 'list', `--json=${json}`, ...flags], 60, signal)).stdout;
  const config = parseMap(await list(true)) ?? {};
  if (isExcluded(config, name)) return undefined;
  const before = Date.parse(String(config.before));
  // An npm that doesn't know this setting ignores it, and lists it as a text.
  const days = config['min-release-age'];
  if (typeof days === 'number' && (Number.isNaN(before) || ageOutranksDate(await list(false))))
    return days ? { time: Date.now() - days * 86_400_000, setting: `min-release-age=${days}` } : undefined;
  return Number.isNaN(before) ? undefined : { time: before, setting: `before=${new Date(before).toISOString()}` };
}

/** Whether `min-release-age` wins over `before`. npm lists its sources weakest first, and within one `before` wins. */
function ageOutranksDate(listing: string): boolean {
  const sources = listing.split(/^; "\w+" config from /m);
  const lastWith = (key: string) => sources.findLastIndex((source) => source.includes(`\n${key} = `));
  return lastWith('min-release-age') > lastWith('before');
}

const isExcluded = (config: JsonObject, name: string): boolean =>
  toList(config['min-release-age-exclude'])
    .flatMap((patterns) => String(patterns).split(','))
    .map((glob) =>
      glob.trim().replace(/\*\*|\W/g, (sign) => ({ '**': '.*', '*': '[^/]*', '?': '[^/]' })[sign] ?? `\\${sign}`),
    )
    .some((pattern) => new RegExp(`^${pattern}$`).test(name));
