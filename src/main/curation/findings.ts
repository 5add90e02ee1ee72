// Findings of every kind, by rule: for the lists, the review queue and flagging.
import type { RuleCount } from '../../shared/curation/api';
import { AGAINST_KEY_RULE, AUDIT_RULES } from '../../shared/curation/audit';
import { type Fault, RULE_TITLES } from '../../shared/curation/findings';
import { AppError } from '../../shared/errors';
import type { Services } from '../eval/services';
import type { Dataset } from '../store/datasets';
import type { Change } from '../store/reviews';
import { keyFaults, shortcutFaults } from './audit';
import { decide } from './decide';
import { validate } from './validate/index';

export const auditFaults = (services: Services, dataset: Dataset): Fault[] => [
  ...shortcutFaults(services, dataset),
  ...keyFaults(services, dataset),
];

export async function faultsOf(services: Services, dataset: Dataset, rule: string): Promise<Fault[]> {
  if (rule === AGAINST_KEY_RULE) return keyFaults(services, dataset);
  const all = AUDIT_RULES.includes(rule)
    ? shortcutFaults(services, dataset)
    : (await validate(services, dataset)).findings;
  const faults = all.filter((fault) => fault.rule === rule);
  if (faults.length === 0 && !Object.hasOwn(RULE_TITLES, rule))
    throw new AppError('input', `There is no rule "${rule}". The rules are: ${Object.keys(RULE_TITLES).join(', ')}.`);
  return faults;
}

/** Errors first, and then in the order in which the rules are listed. */
export function countByRule(faults: Fault[]): RuleCount[] {
  const order = Object.keys(RULE_TITLES);
  return [...Map.groupBy(faults, ({ rule }) => rule)]
    .map(
      ([rule, faults]): RuleCount => ({
        rule,
        severity: faults.some(({ severity }) => severity === 'error') ? 'error' : 'warning',
        findings: faults.length,
        items: new Set(faults.flatMap(({ item }) => item ?? [])).size,
        fix: faults.find(({ fix }) => fix)?.fix,
      }),
    )
    .sort((a, b) => a.severity.localeCompare(b.severity) || order.indexOf(a.rule) - order.indexOf(b.rule));
}

/** Puts the items of these findings in the review queue, each with the reason as its note. */
export function flagFaults({ store }: Services, dataset: Dataset, faults: Fault[]): Change | null {
  const byItem = Map.groupBy(
    faults.filter(({ item }) => item !== null),
    ({ item }) => item as string,
  );
  const rulings = [...byItem].map(([item, faults]) => ({
    item,
    decision: 'flag' as const,
    note: faults.map(({ message }) => message).join(' '),
  }));
  const name = faults.every(({ rule }) => AUDIT_RULES.includes(rule)) ? 'audit' : 'validate';
  return decide(store, dataset, rulings, { kind: 'rule', name });
}
