// A dataset's items and conflicting sets, each with every run's answer.

import type { Input, Outputs } from '../../shared/api';
import type { Answer, ItemDetail, ItemRow, Page, SetDetail, SetRow } from '../../shared/datasets';
import { pageOf } from '../../shared/datasets';
import { AppError } from '../../shared/errors';
import { askedMedia, clipName, type Item, isTestPoint, optionText } from '../../shared/items';
import type { Score } from '../../shared/outcomes';
import { conditionOf, runLabel } from '../../shared/runs';
import { matchedGroups } from '../../shared/stats/sets';
import { isTargetKind, shortTarget } from '../../shared/targets';
import { clip } from '../../shared/text';
import { itemFilter } from '../datasets/filter';
import { mediaIdsOf } from '../datasets/media-ids';
import { presenceIn } from '../datasets/relink';
import { setsOf } from '../datasets/sets';
import { isFile } from '../formats/source';
import type { Run } from '../store/runs';
import { toSampleScore } from './grade';
import type { Services } from './services';

export function listItems({ store }: Services, input: Input<'datasets.items'>): Page<ItemRow> {
  const { id } = store.datasets.named(input.dataset);
  const isPresent = presenceIn(store, id);
  const passes = itemFilter(input);
  const items = store.datasets.items(id).list.filter((item) => passes(item) && (!input.available || isPresent(item)));
  return pageOf(items, input, (item) => ({
    id: item.id,
    task: item.task,
    question: clip(item.check?.question ?? item.question, 200),
    media: askedMedia(item)
      .map(({ name }) => name)
      .join(', '),
    groups: item.groups,
    missing: !isPresent(item),
  }));
}

export const targetRead = ({ kind }: Item, { read }: Score): string | null => (isTargetKind(kind) ? read : null);

export function answerText(item: Item, score: Score, reply: string): string {
  const option = optionText(item, score.chosen);
  return option === null
    ? clip(score.read === null ? reply : shortTarget(item.kind, score.read), 160)
    : `${score.chosen}. ${option}`;
}

function labelOf({ model, settings }: Run): string {
  const condition = settings.sampling?.frames === 1 && !settings.textOnly ? '1 frame' : conditionOf(settings);
  return runLabel({ model, label: settings.label, gaze: settings.gaze !== undefined, condition });
}

/** Details of `items`, which are one item or a group of matching ones. */
function withAnswers({ store, gradebook }: Services, datasetId: number, items: Item[]): ItemDetail[] {
  const runs = store.runs.list(datasetId).reverse();
  const perRun = runs.map((run) => ({ run, rows: items.flatMap((item) => gradebook.of(run).byId.get(item.id) ?? []) }));
  return items.map((item) => ({
    item,
    ...mediaIdsOf(store, datasetId, item),
    answers: perRun.flatMap(({ run, rows }): Answer[] => {
      const row = rows.find((candidate) => candidate.item.id === item.id);
      if (!row) return [];
      const oneAnswer = rows.some((other) => matchedGroups([row.sampleScore, other.sampleScore])[0]?.oneAnswer);
      const shared = runs.some((other) => other !== run && labelOf(other) === labelOf(run));
      return [
        {
          run: run.id,
          runName: run.name,
          model: `${labelOf(run)}${shared ? ` #${run.id}` : ''}`,
          outcome: row.score.outcome,
          text: answerText(item, row.score, row.excerpt),
          read: targetRead(item, row.score),
          oneAnswer,
        },
      ];
    }),
  }));
}

export function itemDetail(services: Services, input: Input<'datasets.item'>): ItemDetail & { missing: boolean } {
  const { id } = services.store.datasets.named(input.dataset);
  const item = services.store.datasets.items(id).byId.get(input.item);
  if (!item) throw new AppError('not-found', `"${input.dataset}" has no item ${input.item}.`);
  const missing = askedMedia(item).some(
    ({ name }) => !isFile(services.store.datasets.mediaNamed(id, name)?.path ?? ''),
  );
  return { ...(withAnswers(services, id, [item])[0] as ItemDetail), missing };
}

export function listSets({ store, gradebook }: Services, input: Input<'datasets.sets'>): Page<SetRow> {
  const { id } = store.datasets.named(input.dataset);
  const isPresent = presenceIn(store, id);
  const flagged = store.runs
    .list(id)
    .filter((run) => input.run === undefined || run.id === input.run)
    .map((run) => {
      const groups = matchedGroups(gradebook.of(run).rows.map((row) => row.sampleScore));
      return { model: run.model, sets: new Set(groups.filter((group) => group.oneAnswer).map((group) => group.set)) };
    });
  const rows = [...setsOf(store.datasets.items(id).list)].map(([set, items]): SetRow => {
    const clips = (items: Item[]) => new Set(items.map((item) => clipName(item.media))).size;
    const shared = [...Map.groupBy(items, (item) => item.groups[0])].flatMap(([group, items]) =>
      group && clips(items) > 1 ? group : [],
    );
    const oneAnswer = [...new Set(flagged.filter(({ sets }) => sets.has(set)).map(({ model }) => model))];
    return {
      id: set,
      clips: clips(items),
      groups: shared,
      missing: clips(items.filter((item) => !isPresent(item))),
      oneAnswer,
    };
  });
  const kept = rows.filter(
    (row) => (!input.oneAnswer || row.oneAnswer.length > 0) && (!input.available || row.missing === 0),
  );
  // Those that can be played come first.
  return pageOf(
    kept.sort((a, b) => Math.sign(a.missing) - Math.sign(b.missing)),
    input,
    (row) => row,
  );
}

export function setDetail(services: Services, input: Input<'datasets.set'>): SetDetail {
  const { datasets } = services.store;
  const { id } = datasets.named(input.dataset);
  const items = setsOf(datasets.items(id).list).get(input.set);
  if (!items) throw new AppError('not-found', `"${input.dataset}" has no conflicting set ${input.set}.`);
  const media = datasets.media(id);
  const clips = new Map(items.map((item) => [clipName(item.media), item.media]));
  const questions = [...Map.groupBy(items, (item) => `${item.task} ${item.conflict?.match}`).values()].flatMap(
    (group) => {
      const [matched] = matchedGroups(
        group.map((item) =>
          toSampleScore(item, { outcome: 'unread', read: null, chosen: null, matched: false, why: '' }),
        ),
      );
      const details = withAnswers(services, id, group);
      const members = [...clips.keys()].map(
        (name) => details.find(({ item }) => clipName(item.media) === name) ?? null,
      );
      return {
        task: group[0]?.task ?? '',
        group: group[0]?.groups[0] ?? '',
        counts: matched?.counts ?? false,
        members,
      };
    },
  );
  const rank = ({ members }: (typeof questions)[number]) => Number(members.filter(Boolean).length < 2);
  return {
    id: input.set,
    clips: [...clips].map(([name, { kind, start, end, name: file }]) => ({
      name,
      kind,
      start,
      end,
      mediaId: media.get(file)?.id ?? 0,
    })),
    questions: questions.sort((a, b) => rank(a) - rank(b)),
  };
}

export function gazeVideo({ store, gradebook }: Services, input: Input<'gaze.video'>): Outputs['gaze.video'] {
  const { name, info } = store.datasets.mediaById(input.media);
  const grades = input.run === undefined ? undefined : gradebook.of(store.runs.get(input.run)).byId;
  const items = store.datasets
    .items(store.datasets.named(input.dataset).id)
    .list.filter(({ media }) => media.name === name);
  const timed = items.map(({ id, task, question, media, kind }) => ({
    id,
    task,
    question,
    testPoint: isTestPoint({ kind, media }),
    start: media.start ?? 0,
    end: media.end ?? null,
    outcome: grades?.get(id)?.score.outcome ?? null,
  }));
  return { name, source: info.gaze ?? null, items: timed };
}
