import { AUDIT_RULES } from '../../../shared/curation/audit';
import type { Author } from '../../../shared/curation/review';
import { pageOf } from '../../../shared/datasets';
import { auditRequests, auditRuns, planAudit } from '../../curation/audit';
import { personNamed } from '../../curation/author';
import { answerBlind, recordShown } from '../../curation/blind';
import { decideOn } from '../../curation/choose';
import { itemForReview } from '../../curation/detail';
import { editItem, Revising, restoreVersion } from '../../curation/edit/save';
import { redoChange, undoChange } from '../../curation/edit/undo';
import { auditFaults, countByRule, faultsOf, flagFaults } from '../../curation/findings';
import { curatedDataset, indexInList, listForReview, shortText } from '../../curation/list';
import { reviewAgreement } from '../../curation/share/agreement';
import { exportReviews } from '../../curation/share/file';
import { mergeReviews } from '../../curation/share/merge';
import { staleRuns } from '../../curation/stale';
import { applyFix } from '../../curation/validate/fixes';
import { checkItem, keptItems, validate } from '../../curation/validate/index';
import { startRuns } from '../../eval/runner';
import type { Services } from '../../eval/services';
import { actingAs } from '../../store/changes';
import type { Dataset } from '../../store/datasets';
import type { Handlers } from './types';

/** Makes a handler of work on the dataset that its input names. */
const onDataset =
  <I extends { dataset: string }, O>(work: (services: Services, dataset: Dataset, input: I) => O) =>
  (input: I, open: () => Services): O =>
    work(open(), open().store.datasets.named(input.dataset), input);

/** The same, for work that a person signs, and that is theirs to undo. */
const signed = <I extends { dataset: string; reviewer?: string }, O>(
  work: (services: Services, dataset: Dataset, input: I, person: Author) => O,
) =>
  onDataset((services, dataset, input: I) => {
    const person = personNamed(input.reviewer);
    return actingAs(person.name, () => work(services, dataset, input, person));
  });

export const curationHandlers: Handlers<'curation.'> = {
  'curation.datasets': (_, open) => {
    const { store } = open();
    return store.datasets.list().map((dataset) => curatedDataset(store, dataset));
  },
  'curation.items': (input, open) => listForReview(open(), input),
  'curation.index': (input, open) => indexInList(open(), input),
  'curation.item': onDataset(itemForReview),
  'curation.shown': (input, open) => recordShown(open().store, input),
  'curation.check': onDataset(async (services, dataset, { item, edit, rule = '' }) => {
    const draft = new Revising(services.store, dataset);
    if (edit) draft.edit(item, edit);
    const audited = AUDIT_RULES.includes(rule) ? await faultsOf(services, dataset, rule) : [];
    return [
      ...audited.filter((fault) => fault.item === item),
      ...(await checkItem(services, dataset, draft.current(item))),
    ];
  }),
  'curation.edit': signed(({ store }, dataset, { item, edit, base }, person) =>
    editItem(store, dataset, item, edit, person, base),
  ),
  'curation.restore': signed(({ store }, dataset, { item, revision }, person) =>
    restoreVersion(store, dataset, item, revision, person),
  ),
  'curation.decide': signed(decideOn),
  'curation.answer': signed(({ store }, dataset, input, person) => answerBlind(store, dataset, input, person)),
  'curation.undo': signed(({ store }, dataset, options, person) => undoChange(store, dataset, person, options)),
  'curation.redo': signed(({ store }, dataset, { force }, person) => redoChange(store, dataset, person, force)),
  'curation.undoable': onDataset(({ store: { changes } }, { id }, { reviewer: name = personNamed().name }) => ({
    undo: changes.nextUndo(id, name)?.summary ?? null,
    redo: changes.nextRedo(id, name)?.summary ?? null,
  })),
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
      return { ...fault, question: item ? shortText(item, dataset) : null };
    });
  }),
  'curation.fix': signed(({ store }, dataset, { fix, item, seed }, author) =>
    applyFix(store, dataset, fix, { seed, only: item, author }),
  ),
  'curation.flag': onDataset(async (services, dataset, { rules, reviewer }) => {
    const faults = await Promise.all(rules.map((rule) => faultsOf(services, dataset, rule)));
    return actingAs(reviewer, () => flagFaults(services, dataset, faults.flat()));
  }),

  'curation.planAudit': (request, open) => planAudit(open(), request),
  'curation.startAudit': async (request, open) => ({
    runs: await startRuns(open(), auditRequests(open(), request)),
  }),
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
  'curation.merge': onDataset(({ store }, dataset, { paths, reviewer }) =>
    actingAs(reviewer, () => mergeReviews(store, dataset, paths)),
  ),
};
