import { withoutEntities } from '../../../support/entities.js';

/** The text of one element in an entry of a skill listing, such as `<name>`. */
export function elementText(entry: string, tag: string): string | undefined {
  const text = new RegExp(`<${tag}>([^<]*)</${tag}>`).exec(entry)?.[1];
  return text && withoutEntities(text);
}
