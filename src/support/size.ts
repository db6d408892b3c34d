import { UsageError } from './errors.js';

const units = ['B', 'KB', 'MB', 'GB', 'TB'];

/** Parses `500MB`, `1.5 GiB`, `2g` or a number of bytes. `origin` is the flag or variable to name in the error. */
export function parseSize(text: string, origin: string): number {
  const match = /^(\d+(?:\.\d+)?)\s*(?:([KMGT])(I)?)?B?$/.exec(text.trim().toUpperCase());
  if (!match) throw new UsageError(`${origin} must be a size such as 500MB or 5GB, not "${text}".`);
  const power = match[2] ? units.indexOf(`${match[2]}B`) : 0;
  return Math.round(Number(match[1]) * (match[3] ? 1024 : 1000) ** power);
}

export const sizeFromEnv = (name: string, fallback: string): number => parseSize(process.env[name] || fallback, name);

export function formatSize(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(rounded, 1)) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${units[power]}`;
}
