import type { SavedJson } from '../../shared/config/saved-json.js';
import type { Plugin } from './plugins/survey.js';

export interface JsonFile extends SavedJson {
  plugin?: Plugin;
  /** Set if `value` is only a part of the file, such as a marketplace's entry. */
  isPart?: boolean;
}
