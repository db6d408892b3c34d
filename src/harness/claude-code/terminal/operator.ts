import type { Exchange } from '../../../core/recording.js';
import type { Move, Screen } from '../../../process/terminal.js';
import type { SessionSetup } from '../../harness.js';
import { SessionProgress } from './progress.js';
import { readScreen, type View } from './screen.js';

const keys = { enter: '\r', escape: '\x1b', down: '\x1b[B', clearLine: '\x15', leave: '\x04' };

/** The interface can lose a keystroke, so a key that has had no effect for this long is pressed again. */
const repeatMs = { submit: 2000, approve: 500, decline: 1500, dismiss: 1500, select: 1500, clear: 100, leave: 200 };
/** A frame that is half drawn can look like a dialog, but not for this long. */
const dialogMs = 1000;

/** Each step gives a move, or none to wait, and is resumed with the next view. */
type Steps = Generator<Move | undefined, void, void>;

/** Does what a person at the terminal would: types each prompt, answers what is asked, and leaves. */
export function operatorFor(setup: SessionSetup, exchanges: Exchange[]): (screen: Screen) => Move | undefined {
  const operator = new Operator(setup, exchanges);
  return (screen) => operator.next(readScreen(screen));
}

class Operator {
  private view: View = { kind: 'other' };
  private shownSince = 0;
  private readonly pressedAt = new Map<string, number>();
  private isLeaving = false;
  private readonly progress: SessionProgress;
  private readonly steps: Steps;

  constructor(
    private readonly setup: SessionSetup,
    private readonly exchanges: Exchange[],
  ) {
    this.progress = new SessionProgress(setup);
    this.steps = this.session();
  }

  next(view: View): Move | undefined {
    if (view.kind !== this.view.kind) {
      this.shownSince = Date.now();
      for (const purpose of ['approve', 'decline', 'select']) this.pressedAt.delete(purpose);
    }
    this.view = view;
    // Only a call needs permission, and only the model makes calls.
    if (view.kind === 'permission' && this.countRequests() > 0) {
      if (!this.setup.row.approve) return this.press('decline', keys.escape);
      return view.isYesSelected ? this.press('approve', keys.enter) : this.press('select', keys.down);
    }
    if (view.kind === 'auto-mode-notice') return this.press('dismiss', keys.enter);
    if (this.isLeaving || view.kind === 'input' || view.kind === 'other') return this.steps.next().value ?? undefined;
    return Date.now() - this.shownSince > dialogMs
      ? { stop: 'stopped at a dialog that probe does not answer' }
      : undefined;
  }

  private *session(): Steps {
    for (const prompt of this.setup.row.prompt) {
      while (!this.isIdle()) yield;
      yield* this.type(prompt);
      while (this.progress.isConnecting()) yield;
      yield* this.submit(prompt);
      // Claude Code puts a prompt that a hook stopped back in the input box.
      const opening = squeeze(prompt).slice(0, 20);
      if (this.draft().startsWith(opening) || this.shows(prompt)) {
        const lines = prompt.split('\n').length + prompt.length / 100;
        for (let left = 2 * lines; left > 0; left--) yield { keys: keys.clearLine };
        while (this.draft().startsWith(opening)) yield this.press('clear', keys.clearLine);
      }
    }
    this.isLeaving = true;
    for (;;) {
      // If a command is still running in the background, Claude Code asks whether to leave anyway.
      const move = this.view.kind === 'dialog' ? this.press('approve', keys.enter) : this.press('leave', keys.leave);
      yield move && { ...move, isLeaving: true };
    }
  }

  /** A long paste would reach the model marked as one, so a prompt goes in piece by piece. */
  private *type(prompt: string): Steps {
    // The space closes the menu of completions, from which Enter would pick another command or file.
    const text = prompt
      .replace(/\r\n?/g, '\n')
      .trim()
      .replace(/(^|\s)[/@]\S*$/, '$& ');
    let typed = '';
    for (const piece of text.match(/\n?[^\n]{1,400}|\n/gu) ?? []) {
      yield { keys: `\x1b[200~${piece}\x1b[201~` };
      typed += piece;
      while (!this.shows(typed)) yield;
    }
  }

  /** Sends the draft, and waits until all that it started has ended. */
  private *submit(prompt: string): Steps {
    const { progress } = this;
    const [sentAt, requests] = [Date.now(), this.countRequests()];
    let wasBusy = false;
    let isTaken = false;
    this.pressedAt.delete('submit');
    yield this.press('submit', keys.enter);
    for (;;) {
      const status = progress.status();
      const isWorking = status === 'busy' || status === 'waiting';
      wasBusy ||= isWorking;
      // Enter is never repeated after a request, since it could then answer a permission prompt.
      isTaken ||= wasBusy || this.countRequests() > requests || !this.shows(prompt) || progress.hasEntries(sentAt);
      if (isTaken && !isWorking && this.isIdle()) {
        const hasEnded = progress.hasEndedTurn(sentAt) || (wasBusy && !progress.keepsTranscript());
        if (hasEnded && !progress.awaitsAgent()) return;
      }
      yield isTaken ? undefined : this.press('submit', keys.enter);
    }
  }

  private press(purpose: keyof typeof repeatMs, key: string): Move | undefined {
    if (Date.now() - (this.pressedAt.get(purpose) ?? 0) < repeatMs[purpose]) return undefined;
    this.pressedAt.set(purpose, Date.now());
    return { keys: key };
  }

  private isIdle(): boolean {
    return this.view.kind === 'input' && !this.view.isBusy;
  }

  private draft(): string {
    return this.view.kind === 'input' ? squeeze(this.view.draft) : '';
  }

  /** Whether the draft shows the text. Only the text's end is compared, since a long draft scrolls. */
  private shows(text: string): boolean {
    return this.view.kind === 'input' && this.draft().includes(squeeze(text).slice(-40));
  }

  private countRequests(): number {
    return this.exchanges.filter(({ thread }) => thread !== 'side').length;
  }
}

/** The screen wraps lines where it likes, and may draw other characters than ASCII in its own way. */
const squeeze = (text: string): string => text.replace(/[^!-~\p{L}]/gu, '');
