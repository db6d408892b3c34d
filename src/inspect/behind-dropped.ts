import type { Inspection } from '../core/inspection.js';
import { RunError } from '../support/errors.js';
import { inOrder } from './judge.js';

/**
 * Adds what a dropped settings file hides. `inspectMended` inspects the subject as it will be once that file is mended.
 * The items and sizes stay those of the subject as it is.
 */
export async function withHidden(
  found: Inspection,
  inspectMended: (() => Promise<Inspection>) | undefined,
): Promise<Inspection> {
  if (!inspectMended) return found;
  try {
    const { findings, notChecked, gaps, trustedOnly } = await inspectMended();
    const drops = found.findings.filter(({ code }) => code === 'settings-dropped');
    return { ...found, findings: inOrder([...drops, ...findings]), notChecked, gaps, trustedOnly };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    const notChecked = [...found.notChecked, `What the dropped settings hide: ${error.message}`];
    return { ...found, notChecked, gaps: { ...found.gaps, others: found.gaps.others + 1 } };
  }
}
