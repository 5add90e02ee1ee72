import type { SampleScore } from '../outcomes';
import { count, percent } from '../text';

/** How a set of searches went. These names are those of the score sheet. */
export interface SearchScores {
  /** Right by exact or normalised match, with no judge. */
  match_only: { correct: number; accuracy: number };
  judge: { ruled: number; correct: number };
  tools: { calls: number; refused: number; items: number; by_name: Record<string, number> };
  model_calls: number;
  tokens: { input: number; output: number };
  /** Among items with a known target that had tools and got a reply. An error is any reply that is not correct. */
  target: {
    items: number;
    found: number;
    never_found: number;
    found_but_misread: number;
    right_without_finding: number;
  } | null;
}

/** The groups that a search can be listed by. */
export const SEARCH_FILTERS = {
  'never-found': ({ search, outcome }: SampleScore) =>
    search?.found === false && (outcome === 'wrong' || outcome === 'unread'),
  misread: ({ search, outcome }: SampleScore) =>
    search?.found === true && (outcome === 'wrong' || outcome === 'unread'),
  'right-unseen': ({ search, outcome }: SampleScore) => search?.found === false && outcome === 'correct',
  found: ({ search, outcome }: SampleScore) => search?.found === true && outcome !== 'failed',
};
export type SearchFilter = keyof typeof SEARCH_FILTERS;

export function searchScores(scores: readonly SampleScore[]): SearchScores | undefined {
  const searches = scores.flatMap((score) => score.search ?? []);
  if (searches.length === 0) return undefined;
  const having = (test: (score: SampleScore) => boolean) => scores.filter(test).length;
  const total = (field: 'calls' | 'refused' | 'input' | 'output') =>
    searches.reduce((sum, search) => sum + search[field], 0);
  const byMatch = having(({ matched, outcome }) => matched && outcome === 'correct');
  const tools = searches.flatMap((search) => search.tools);
  const aimed = having(({ search, outcome }) => typeof search?.found === 'boolean' && outcome !== 'failed');
  return {
    match_only: { correct: byMatch, accuracy: Math.round((10_000 * byMatch) / scores.length) / 100 },
    judge: {
      ruled: having(({ matched, outcome }) => !matched && (outcome === 'correct' || outcome === 'wrong')),
      correct: having(({ matched, outcome }) => !matched && outcome === 'correct'),
    },
    tools: {
      calls: tools.length,
      refused: total('refused'),
      items: searches.filter((search) => search.tools.length > 0).length,
      by_name: Object.fromEntries([...Map.groupBy(tools, (name) => name)].map(([name, uses]) => [name, uses.length])),
    },
    model_calls: total('calls'),
    tokens: { input: total('input'), output: total('output') },
    target: aimed
      ? {
          items: aimed,
          found: having(SEARCH_FILTERS.found),
          never_found: having(SEARCH_FILTERS['never-found']),
          found_but_misread: having(SEARCH_FILTERS.misread),
          right_without_finding: having(SEARCH_FILTERS['right-unseen']),
        }
      : null,
  };
}

export function searchSummary({ match_only, judge, tools, model_calls, tokens, target }: SearchScores): string[] {
  const byName = Object.entries(tools.by_name).map(([name, calls]) => `${name} ${calls}`);
  return [
    `By match alone: ${percent(match_only.accuracy)}% (${match_only.correct} right).`,
    judge.ruled > 0 && `The judge ruled on ${count(judge.ruled, 'answer')} and accepted ${judge.correct}.`,
    tools.calls > 0 &&
      `Tools: ${count(tools.calls, 'call')} on ${count(tools.items, 'item')} (${byName.join(', ')}), ${tools.refused} refused.`,
    target &&
      `A crop held the target in ${target.found} of ${count(target.items, 'item')}. Errors: ${target.never_found} never found it, ${target.found_but_misread} found it and misread it.`,
    `${count(model_calls, 'model call')}${tokens.input ? `, with ${count(tokens.input, 'token')} in and ${tokens.output.toLocaleString('en-US')} out` : ''}.`,
  ].filter((line) => typeof line === 'string');
}
