// Token counts come from the server, and are checked before they are priced or stored.
import type { Reply, Usage } from '../../shared/calls';

/** Far above any model's context. */
const MOST_TOKENS = 1e9;
const MOST_DOLLARS = 1e4;
const ABSURD = 'The server reported an impossible token count, so the cost of the call is unknown.';

const isWithin = (value: number | undefined, most: number): boolean =>
  value === undefined || (value >= 0 && value <= most);

export function plausible(usage: Usage | undefined): Usage | undefined {
  if (!usage) return undefined;
  const { input, output, cacheRead, cacheWrite, billed } = usage;
  const counts = [input ?? Number.NaN, output ?? Number.NaN, cacheRead, cacheWrite];
  return counts.every((tokens) => isWithin(tokens, MOST_TOKENS)) && isWithin(billed, MOST_DOLLARS) ? usage : undefined;
}

export function withPlausibleUsage(reply: Reply): Reply {
  if (plausible(reply.usage) === reply.usage) return reply;
  return { ...reply, usage: undefined, warning: [reply.warning, ABSURD].filter(Boolean).join(' ') };
}
