/** `1:05`, `00:01:05.5`, `12.5 s` or `12 seconds`; not a ratio such as 16:9, a time of day, or a decade such as the 1990s. */
export const TIMESTAMP =
  /(?<![\w:.])(?:(?:\d{1,2}:)?\d{1,2}:[0-5]\d(?:\.\d+)?(?![\d:]| ?[ap]\.?m\b)|\d{1,4}(?:\.\d+)?[ -](?:seconds?|secs?|s)\b|(?:\d|\d{1,3}\.\d+|\d{1,2}[1-9])s\b)/gi;

export function secondsIn(timestamp: string): number {
  return timestamp.split(':').reduce((seconds, part) => seconds * 60 + Number.parseFloat(part), 0);
}
