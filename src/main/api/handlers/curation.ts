import { AUDIT_RULES } from '../../../shared/curation/audit';
import { pageOf } from '../../../shared/datasets';

import type { Services } from '../../benchmarks/services';
import { auditRuns, planAudit, startAudit } from '../../curation/audit';
import { personNamed } from '../../curation/author';
import { answerBlind, decide } from '../../curation/decide';
import { itemForReview } from '../../curation/detail';
import { editItem, Revising, restoreVersion, undoChange } from '../../curation/edit/save';
import { auditFaults, countByRule, faultsOf, flagFaults } from '../../curation/findings';
import { curatedDataset, listForReview, matchingItems, shortText } from '../../curation/list';
import { reviewAgreement } from '../../curation/share/agreement';
import { exportReviews } from '../../curation/share/file';
import { mergeReviews } from '../../curation/share/merge';
import { staleRuns } from '../../curation/stale';
import { applyFix } from '../../curation/validate/fixes';
import { checkItem, keptItems, validate } from '../../curation/validate/index';
import type { Dataset } from '../../store/datasets';
import type { Changes, Handlers } from './types';

/** Makes a handler of work on the dataset that its input names. */
const onDataset =
  <I extends { dataset: string }, O>(work: (services: Services, dataset: Dataset, input: I) => O) =>
  (input: I, open: () => Services): O =>
    work(open(), open().store.datasets.named(input.dataset), input);

export const curationHandlers: Handlers<'curation.'> = {
  'curation.datasets': (_, open) => {
    const { store } = open();
    return store.datasets.list().map((dataset) => curatedDataset(store, dataset));
  },
  'curation.items': (input, open) => listForReview(open(), input),
  'curation.item': onDataset((services, dataset, { item, blindFor }) =>
    itemForReview(services, dataset, item, blindFor),
  ),
  'curation.check': onDataset(async (services, dataset, { item, edit, rule = '' }) => {
    const draft = new Revising(services.store, dataset);
    if (edit) draft.edit(item, edit);
    const audited = AUDIT_RULES.includes(rule) ? await faultsOf(services, dataset, rule) : [];
    return [
      ...audited.filter((fault) => fault.item === item),
      ...(await checkItem(services, dataset, draft.current(item))),
    ];
  }),
  'curation.edit': onDataset(({ store }, dataset, { item, edit, reviewer }) =>
    editItem(store, dataset, item, edit, personNamed(reviewer)),
  ),
  'curation.restore': onDataset(({ store }, dataset, { item, revision, reviewer }) =>
    restoreVersion(store, dataset, item, revision, personNamed(reviewer)),
  ),
  'curation.decide': onDataset(async (services, dataset, { items, decision, note, reviewer, blind }) => {
    const ids = Array.isArray(items)
      ? new Set(items)
      : (await matchingItems(services, dataset, items)).map(({ id }) => id);
    const rulings = [...ids].map((item) => ({ item, decision, note }));
    return decide(services.store, dataset, rulings, personNamed(reviewer), blind);
  }),
  'curation.answer': onDataset(({ store }, dataset, { item, answer, reviewer }) =>
    answerBlind(store, dataset, item, answer, personNamed(reviewer)),
  ),
  'curation.undo': onDataset(({ store }, dataset, { change, reviewer }) =>
    undoChange(store, dataset, personNamed(reviewer), change),
  ),
  'curation.stale': onDataset((services, dataset) => staleRuns(services, dataset)),

  'curation.validate': onDataset((services, dataset, { quick }) => validate(services, dataset, { quick })),
  'curation.rules': onDataset(async (services, dataset) => {
    const { items, findings } = await validate(services, dataset);
    return { items, rules: countByRule(findings) };
  }),
  'curation.findings': onDataset(async (services, dataset, input) => {
    const faults = await faultsOf(services, dataset, input.rule);
    const { byId } = services.store.datasets.items(dataset.id);
    return pageOf(faults, input, (fault) => {
      const item = byId.get(fault.item ?? '');
      return { ...fault, question: item ? shortText(item) : null };
    });
  }),
  'curation.fix': onDataset(({ store }, dataset, { fix, item, seed, reviewer }) =>
    applyFix(store, dataset, fix, { seed, only: item, author: personNamed(reviewer) }),
  ),
  'curation.flag': onDataset(async (services, dataset, { rules }) => {
    const faults = await Promise.all(rules.map((rule) => faultsOf(services, dataset, rule)));
    return flagFaults(services, dataset, faults.flat());
  }),

  'curation.planAudit': (request, open) => planAudit(open(), request),
  'curation.startAudit': async (request, open) => ({ runs: await startAudit(open(), request) }),
  'curation.audit': onDataset((services, dataset) => ({
    runs: auditRuns(services, dataset),
    rules: countByRule(auditFaults(services, dataset)),
  })),
  'curation.auditFindings': onDataset((services, dataset) => ({
    items: keptItems(services.store, dataset).length,
    findings: auditFaults(services, dataset),
  })),

  'curation.agreement': onDataset(({ store }, dataset) => reviewAgreement(store, dataset)),
  'curation.export': onDataset(({ store }, dataset, input) => exportReviews(store, dataset, input)),
  'curation.merge': onDataset(({ store }, dataset, { paths }) => mergeReviews(store, dataset, paths)),
};

export const curationChanges: Changes = {
  'curation.edit': ['datasets'],
  'curation.restore': ['datasets'],
  'curation.undo': ['datasets'],
  'curation.fix': ['datasets'],
  'curation.merge': ['datasets'],
  'curation.decide': ['curation'],
  'curation.answer': ['curation'],
  'curation.flag': ['curation'],
};
