// One model's visual search in four conditions, side by side.
import type { Input } from '../../../shared/api';
import { AppError } from '../../../shared/errors';
import { isWithheld } from '../../../shared/items';
import type { RunRequest } from '../../../shared/requests';
import { conditionOf, isActive } from '../../../shared/runs';
import { CONDITIONS, type Condition, IN_CONDITION } from '../../../shared/search';
import type { Ablation } from '../../../shared/search-api';
import { scoreTasks } from '../../../shared/stats/scores';
import { clip } from '../../../shared/text';
import { isWritten } from '../../engine/prompts';
import { hashOf } from '../../formats/hash';
import type { Run } from '../../store/runs';
import { requestOf } from '../resolve';
import type { Services } from '../services';

/** Equal for runs that differ in their condition alone. */
function familyOf({ model, settings: { model: identity, selection, sampling, search, prompts } }: Run): string {
  const written = Object.entries(prompts).flatMap(([name, prompt]) => (isWritten(prompt) ? [name, prompt.hash] : []));
  return hashOf([
    model,
    identity,
    selection,
    sampling?.frameSide,
    search?.nullRetries,
    search?.multipleChoice,
    written,
  ]);
}

function siblingsOf({ store }: Services, run: Run): Map<Condition, Run | undefined> {
  if (!run.settings.search || run.imported)
    throw new AppError('input', `"${run.name}" is not a visual search that was run here, so it has no ablations.`);
  const family = [
    run,
    ...store.runs
      .list(run.datasetId)
      .filter((other) => other.settings.search && !other.imported && familyOf(other) === familyOf(run)),
  ];
  return new Map(
    CONDITIONS.map((condition) => [condition, family.find((other) => conditionOf(other.settings) === condition)]),
  );
}

/** What is left to ask for: each condition that has no run yet, or an unfinished one. */
function ablationRequests(services: Services, { run: ref }: Input<'runs.ablation'>): RunRequest[] {
  const { store, engine } = services;
  const run = store.runs.get(ref);
  const { allowed } = run.settings;
  const request = {
    ...requestOf(store.datasets.byId(run.datasetId).name, run),
    concurrency: run.concurrency ?? undefined,
  };
  return [...siblingsOf(services, run)]
    .filter(([, run]) => !run || (run.status !== 'done' && !isActive(engine.status(run))))
    .map(([condition]) => ({
      ...request,
      ...IN_CONDITION[condition],
      allowRemoteImages: allowed?.remoteImages,
      budget: allowed?.budget,
    }));
}

export function ablationOf(services: Services, input: Input<'runs.ablation'>): Ablation {
  const { store, engine, gradebook } = services;
  const run = store.runs.get(input.run);
  const siblings = [...siblingsOf(services, run)].map(([condition, sibling]) => ({
    condition,
    own: sibling,
    grades: sibling && gradebook.of(sibling),
  }));
  const unseen = gradebook.of(run).items.flatMap((item) => {
    const rows = siblings.map(({ condition, grades }) => ({ condition, row: grades?.byId.get(item.id) }));
    const without = rows.filter(
      ({ condition, row }) =>
        row?.score.outcome === 'correct' &&
        (condition === 'text-only' || condition === 'crop-black' || row.sampleScore.search?.found === false),
    );
    if (without.length === 0) return [];
    return {
      id: item.id,
      question: clip(item.question, 200),
      key: item.key,
      category: item.groups[0] ?? null,
      without: without.map(({ condition }) => condition),
      outcomes: Object.fromEntries(
        rows.map(({ condition, row }) => [condition, row?.score.outcome ?? null]),
      ) as Ablation['unseen'][number]['outcomes'],
    };
  });
  return {
    conditions: siblings.map(({ condition, own, grades }) => ({
      condition,
      run:
        own && grades
          ? {
              id: own.id,
              name: own.name,
              status: engine.status(own),
              done: grades.rows.length,
              total: grades.items.length,
            }
          : null,
      scores: scoreTasks(grades?.rows.flatMap((row) => (isWithheld(row.item) ? [] : row.sampleScore)) ?? [])[0] ?? null,
    })),
    unseen,
    left: ablationRequests(services, input),
  };
}
