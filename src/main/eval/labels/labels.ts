// Setting, listing and counting the labels of a run's results.

import type { Input, Outputs, ParsedInput } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import type { LABEL_FILTERS, LabelCounts } from '../../../shared/labels';
import type { Label, LabelChange } from '../../../shared/labels-api';
import { agreement } from '../../../shared/ratings/agreement';
import { some } from '../../../shared/text';
import type { Run } from '../../store/runs';
import type { SampleResult } from '../gradebook';
import type { Services } from '../services';
import { aboutOf, shownLabel } from './standing';

/** A reply that earned no point. A failed call is not the model's failure. */
export const isMiss = ({ score }: Pick<SampleResult, 'score'>): boolean =>
  score.outcome === 'wrong' || score.outcome === 'unread';

export const HAS_LABEL: Record<(typeof LABEL_FILTERS)[number], (row: SampleResult) => boolean> = {
  starred: ({ label }) => label.starred,
  noted: ({ label }) => label.note !== null,
  'by-hand': ({ label }) => label.overrule !== null,
  'no-type': (row) => isMiss(row) && row.label.type === null,
};

const sameName = (a: string, b: string): boolean => a.localeCompare(b, 'en', { sensitivity: 'accent' }) === 0;

/** In the list's spelling. Any other name is taken as it is, so that an undo can put back a type that has left the list. */
function knownType({ store: { labels } }: Services, name: string): string {
  const names = labels.types().map((type) => type.name);
  return names.find((known) => sameName(known, name)) ?? name;
}

export function setLabel(services: Services, { run: ref, item: id, change }: Input<'labels.set'>): LabelChange {
  const { store, gradebook } = services;
  return store.db.write(() => {
    const run = store.runs.get(ref);
    const item = store.datasets.items(run.datasetId).byId.get(id);
    const detail = item && gradebook.detail(run, item, run.reader);
    if (!item || !detail) throw new AppError('not-found', `The run "${run.name}" has no result for ${id}.`);
    const { reply } = detail.answer;
    const { starred, note, type, overrule } = change;
    if (overrule && !reply) throw new AppError('input', `${id} has no reply to score. Retry the run's failures.`);
    const fields: Label = {
      ...(starred !== undefined && { starred: starred || undefined }),
      ...(note !== undefined && { note: note?.trim() ? note : undefined }),
      ...(type !== undefined && { type: type === null ? undefined : knownType(services, type) }),
      ...(overrule !== undefined && {
        overrule: overrule ? { outcome: overrule, about: aboutOf(item, reply) } : undefined,
      }),
    };
    store.labels.update(run.id, id, fields);
    const before = shownLabel(detail.label, item, reply);
    return Object.fromEntries(Object.keys(fields).map((name) => [name, before[name as keyof LabelChange]]));
  });
}

export function listLabels({ gradebook }: Services, run: Run): Outputs['labels.list'] {
  return gradebook
    .of(run)
    .rows.flatMap(({ item, label }) => (Object.values(label).some(Boolean) ? { id: item.id, ...label } : []));
}

export function labelCounts({ store, gradebook }: Services, run: Run): LabelCounts {
  const { rows } = gradebook.of(run);
  const labels = rows.map(({ label }) => label);
  const listed = store.labels.types().map(({ name }) => name);
  const names = [
    ...new Set([...listed, ...labels.flatMap(({ type, proposed }) => [type ?? [], proposed?.type ?? []].flat())]),
  ];
  const both = labels.flatMap(({ type, proposed }) => (type && proposed ? [[type, proposed.type] as const] : []));
  const { percent, kappa } = agreement(both, names);
  return {
    run: run.id,
    name: run.name,
    misses: rows.filter(isMiss).length,
    types: names.map((type) => ({
      type,
      person: labels.filter((label) => label.type === type).length,
      model: labels.filter(({ proposed }) => proposed?.type === type).length,
    })),
    models: [...new Set(labels.flatMap(({ proposed }) => proposed?.model ?? []))],
    agreement: percent === null ? null : { items: both.length, percent, kappa },
  };
}

export function setTypes({ store }: Services, { types }: ParsedInput<'labels.setTypes'>): void {
  const twice = types.filter(({ name }, index) => types.findIndex((other) => sameName(other.name, name)) < index);
  if (twice.length)
    throw new AppError('input', `Two types are called ${some(twice.map(({ name }) => name))}. Rename or remove one.`);
  store.labels.setTypes(types);
}
