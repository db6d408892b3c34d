import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { nameOf, passesFlag, type SettingsLayer } from '../config/settings-layers.js';
import { defaultModel } from '../launch/command.js';
import { makeWarning } from './make-warning.js';

/** Warns if probe's default model overrode the configured one. A row that names a model has chosen for itself. */
export function findOverriddenModel({ row, main }: Evidence, layers: SettingsLayer[]): Warning[] {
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
