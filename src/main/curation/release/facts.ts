// The figures of a data card.
import type { DataCard, RuleCount, TaskFacts } from '../../../shared/curation/release-api';
import type { ItemStatus, Origin } from '../../../shared/curation/review';
import { type Finding, type Item, letter } from '../../../shared/items';
import { baseName } from '../../datasets/writing';
import { longestIsKey } from '../validate/balance';

export function tallied(names: string[]): Record<string, number> {
  const same = Map.groupBy(names, (name) => name);
  return Object.fromEntries([...same.keys()].sort().map((name) => [name, same.get(name)?.length ?? 0]));
}

function keyPosition({ kind, options, key }: Item): string[] {
  if (key === null || kind === 'open') return [];
  return [kind === 'choice' ? letter(options.findIndex(({ label }) => label === key)) : key];
}

export function taskFacts(items: Item[]): TaskFacts[] {
  return [...Map.groupBy(items, (item) => item.task)].map(([task, items]) => {
    const uneven = items.filter((item) => item.kind === 'choice' && item.key !== null && longestIsKey(item) !== null);
    return {
      task,
      items: items.length,
      media: new Set(items.map(({ media }) => media.name)).size,
      keys: tallied(items.flatMap(keyPosition)),
      longest: {
        items: uneven.length,
        right: uneven.filter(longestIsKey).length,
        chance: uneven.reduce((sum, { options }) => sum + 1 / options.length, 0),
      },
    };
  });
}

export function reviewFacts(statuses: ItemStatus[]): DataCard['review'] {
  const {
    accepted = 0,
    flagged = 0,
    disputed = 0,
    unreviewed = 0,
    rejected = 0,
  } = tallied(statuses.map(({ state }) => state));
  const reviewers = new Set(statuses.flatMap((status) => status.reviewers)).size;
  return { accepted, flagged, disputed, unreviewed, rejected, reviewers };
}

/** A card is published, so it names neither people nor the folders on their disks. */
function originText({ kind, name }: Origin): string {
  if (kind === 'source') return `imported from ${baseName(name)}`;
  return kind === 'person' ? 'a person' : `the ${kind} ${name}`;
}

export function originFacts(statuses: ItemStatus[]): DataCard['origins'] {
  const described = statuses.map(({ origin, editors, state, reviewers }) => {
    const changers = [...new Set(editors.map(originText))].sort();
    const text = originText(origin) + (changers.length ? `, edited by ${changers.join(' and ')}` : '');
    return { text, state, reviewers, byModel: [origin, ...editors].some(({ kind }) => kind === 'model') };
  });
  return [...Map.groupBy(described, ({ text }) => text)].map(([text, members]) => ({
    origin: text.charAt(0).toUpperCase() + text.slice(1),
    byModel: members.some(({ byModel }) => byModel),
    items: members.length,
    accepted: members.filter(({ state }) => state === 'accepted').length,
    undecided: members.filter(({ reviewers }) => reviewers.length === 0).length,
  }));
}

export function ruleCounts(findings: Finding[], severity: Finding['severity']): RuleCount[] {
  const byRule = Map.groupBy(
    findings.filter((finding) => finding.severity === severity),
    ({ rule }) => rule,
  );
  return [...byRule].map(([rule, findings]) => ({ rule, count: findings.length, example: findings[0]?.message ?? '' }));
}
