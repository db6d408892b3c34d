import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { defaultModel } from '../launch/command.js';
import { type Layer, nameOf, passesFlag, valueAt } from './layers.js';
import { makeWarning } from './make-warning.js';

/** The model that would have been used without probe's default. A row that names its own model has made the choice. */
export function findOverriddenModel({ row, main }: Evidence, layers: Layer[]): Warning[] {
  if (row.model !== undefined || passesFlag(row, '--model')) return [];
  const inLayers = (...keys: string[]) =>
    layers.map(({ file, settings }) => ({
      file,
      place: nameOf(file),
      key: keys.join('.'),
      value: valueAt(settings, keys),
    }));
  const strongest = [
    ...inLayers('env', 'ANTHROPIC_MODEL'),
    { file: undefined, place: "the row's env", key: 'ANTHROPIC_MODEL', value: row.env.ANTHROPIC_MODEL },
    ...inLayers('model'),
  ].find(({ value }) => typeof value === 'string' && value !== '');
  if (!strongest) return [];
  const { file, place, key, value } = strongest;
  const undated = (model: unknown) =>
    String(model)
      .toLowerCase()
      .replace(/-\d{8}$/, '');
  if ([defaultModel, main[0]?.model].map(undated).includes(undated(value))) return [];
  const text = `probe's --model ${defaultModel} beat ${key}: ${value} in ${place}. Set model: false to leave the choice to the configuration`;
  return [makeWarning('model-overridden', text, { file, subject: key })];
}
