export function count(n: number, one: string, many = `${one}s`): string {
  return `${n.toLocaleString('en-US')} ${n === 1 ? one : many}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).trimEnd()}…` : text;
}

export function percent(value: number): string {
  return value.toFixed(1);
}

export function intervalText({ low, high }: { low: number; high: number }): string {
  return `${percent(low)} to ${percent(high)}`;
}

/** A moment, in the reader's own time zone and spelling. */
export const timeText = (at: string | number): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function duration(seconds: number): string {
  if (seconds < 60) return `${Math.max(1, Math.round(seconds))} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A short list for a message: `a, b, c and 4 more`. */
export function some(names: string[], most = 5): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** To the cent, or to two figures where that would show a sum as nothing. */
export function dollars(sum: number): string {
  const cents =
    sum === 0 || sum >= 0.1
      ? { minimumFractionDigits: 2, maximumFractionDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: Math.min(8, 1 - Math.floor(Math.log10(sum))) };
  return `$${sum.toLocaleString('en-US', cents)}`;
}

/** The last part of a path, on any system. */
export const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

/** To two decimals. */
export const round = (value: number): number => Math.round(value * 100) / 100;

/** In decimal units, as disks and the hub count. */
export function fileSize(bytes: number): string {
  const power = Math.min(4, Math.max(1, Math.floor(Math.log10(1.0005 * bytes) / 3)));
  const value = Math.max(Math.sign(bytes) / 10, bytes / 1000 ** power);
  return `${Number(value.toFixed(value < 10 ? 1 : 0))} ${['kB', 'MB', 'GB', 'TB'][power - 1]}`;
}
