// What the app remembers between starts, apart from any one workspace.
import { existsSync, readFileSync } from 'node:fs';
import { writeWhole } from '../../formats/write';
import { isWorkspace } from '../../store/location';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface WindowState extends Box {
  maximized: boolean;
}

const MOST_RECENT = 10;
const FIRST_SIZE = { width: 1440, height: 900 };

const isWindowState = (value: unknown): value is WindowState =>
  ['x', 'y', 'width', 'height'].every((field) => Number.isInteger(Object(value)[field]));

/** Checked by hand, as loading zod in this process would hold the window up. A damaged file is only forgotten. */
export class Memory {
  private state: { recent: string[]; window?: WindowState; lastFolder?: string } = { recent: [] };

  constructor(private readonly file: string) {
    try {
      const { recent, window, lastFolder } = JSON.parse(readFileSync(file, 'utf8'));
      this.state = {
        recent: recent.filter((path: unknown) => typeof path === 'string'),
        window: isWindowState(window) ? window : undefined,
        lastFolder: typeof lastFolder === 'string' ? lastFolder : undefined,
      };
    } catch {
      // Nothing is remembered yet.
    }
  }

  /** Latest first. One on an unplugged drive is left out, and is back when the drive is. */
  get recent(): string[] {
    return this.state.recent.filter(isWorkspace);
  }

  get window(): WindowState | undefined {
    return this.state.window;
  }

  /** Where a file or a folder was last chosen, if that is still there. */
  get lastFolder(): string | undefined {
    return existsSync(this.state.lastFolder ?? '') ? this.state.lastFolder : undefined;
  }

  opened(workspace: string): void {
    this.keep({ recent: [workspace, ...this.state.recent.filter((path) => path !== workspace)].slice(0, MOST_RECENT) });
  }

  keep(changes: Partial<Memory['state']>): void {
    this.state = { ...this.state, ...changes };
    try {
      writeWhole(this.file, JSON.stringify(this.state), {});
    } catch {
      // A full disk must not keep a window from opening or closing.
    }
  }
}

const overlap = (a: Box, b: Box): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

/** Where a window opens: wholly on the screen that held most of it, or in the middle of the first if that one is gone. */
export function placeWindow(last: Box | undefined, screens: [Box, ...Box[]]): Box {
  const area = last
    ? screens.reduce((best, screen) => (overlap(last, screen) > overlap(last, best) ? screen : best))
    : screens[0];
  const width = Math.min((last ?? FIRST_SIZE).width, area.width);
  const height = Math.min((last ?? FIRST_SIZE).height, area.height);
  const along = (wanted: number | undefined, from: number, room: number) =>
    wanted === undefined ? from + Math.round(room / 2) : Math.min(Math.max(wanted, from), from + room);
  const seen = last && overlap(last, area) > 0 ? last : undefined;
  return {
    x: along(seen?.x, area.x, area.width - width),
    y: along(seen?.y, area.y, area.height - height),
    width,
    height,
  };
}
