// Keeps the computer awake while a workspace has work under way, and tells someone who is looking elsewhere when it ends.
import { type BrowserWindow, Notification, powerSaveBlocker } from 'electron';
import type { Call } from '../../../shared/api';
import type { Place } from '../../../shared/places';
import type { RunEnding } from '../../../shared/runs';

const ENDINGS_SHOWN = 4;

export class RunWatch {
  private going: number[] = [];
  private blocker: number | undefined;
  private unseen: RunEnding[] = [];
  private notification: Notification | undefined;
  private looking = Promise.resolve();
  private isQueued = false;
  private isClosed = false;

  constructor(
    private readonly window: BrowserWindow,
    private readonly call: Call,
    private readonly show: (place: Place) => void,
  ) {
    window.on('focus', () => {
      this.unseen = [];
      this.notification?.close();
      window.flashFrame(false);
    });
  }

  /** Called whenever the runs may have changed. At most one look waits behind the one under way. */
  look(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    this.looking = this.looking.then(async () => {
      this.isQueued = false;
      const activity = await this.call('runs.activity', { before: this.going }).catch(() => undefined);
      if (this.isClosed) return;
      this.going = activity?.going ?? this.going;
      this.stayAwake(Boolean(activity?.isBusy));
      // A minimised window can still count as focused.
      const isWatched = this.window.isFocused() && !this.window.isMinimized();
      if (activity?.ended.length && !isWatched) this.notify(activity.ended);
    });
  }

  close(): void {
    this.isClosed = true;
    this.stayAwake(false);
    this.notification?.close();
  }

  /** The screen may still turn off. */
  private stayAwake(wanted: boolean): void {
    if (wanted) this.blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (this.blocker !== undefined) {
      powerSaveBlocker.stop(this.blocker);
      this.blocker = undefined;
    }
  }

  /** One notification stands for all that has ended since the window was last looked at. */
  private notify(ended: RunEnding[]): void {
    this.unseen.unshift(...ended);
    const [latest, ...earlier] = this.unseen as [RunEnding, ...RunEnding[]];
    const lines = [latest.detail, ...earlier.slice(0, ENDINGS_SHOWN - 1).map(({ title }) => title)].join('\n');
    this.notification?.close();
    this.notification = new Notification({
      title: latest.title,
      // Linux's notification servers read markup in the body, and an error may quote a server.
      body: process.platform === 'linux' ? lines.replaceAll('<', '‹').replaceAll('>', '›') : lines,
    });
    // macOS shows none from an unsigned app. The icon in the Dock or the task bar then asks for attention.
    this.notification.on('failed', () => this.isClosed || this.window.flashFrame(true));
    this.notification.on('click', () => this.show(latest.place)).show();
  }
}
