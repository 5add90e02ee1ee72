import { join } from 'node:path';
import { expect } from '@playwright/test';
import { seededRandom } from '../../src/shared/stats/random';
import { scratch, write } from '../support/files';
import { biasedJudge, evenRatings, randomJudge, study } from '../support/studies';
import { goTo } from './app';
import { arena, test } from './arena';
import { audit } from './audit';

const MODELS = ['heron-1b', 'osprey-2b', 'kestrel-9b', 'condor-72b'];

test("the assisted board says what the judge was worth, and a model's pairs are told from its side", async ({
  openArena,
}) => {
  const design = { truth: evenRatings(4, 300), battles: 300, votes: 90, judges: [biasedJudge, randomJudge] };
  const { votes, rulings } = study(design, seededRandom(1));
  const lines = [...rulings, ...votes].map(({ battle, a, b, score, judge }) =>
    [battle, MODELS[a], MODELS[b], ['b', 'tie', 'a'][2 * score], judge, judge === 'person' ? 'human' : 'model'].join(),
  );
  const path = write(join(scratch(), 'votes.csv'), ['id,model_a,model_b,winner,judge,judge_kind', ...lines].join('\n'));
  const { page } = await openArena('Steps', { prepare: (call) => call('import', { path, name: arena }) });
  await goTo(page, 'Leaderboard');
  await page.getByLabel('Judged by').selectOption('assisted');
  await expect(page.getByText(/300 verdicts by judge 0 were worth \d+ more human votes/)).toBeVisible();
  await expect(page.getByText('judge 1 is not used')).toBeVisible();

  const rows = page.getByRole('table', { name: 'Pairs' }).getByRole('row');
  await expect(rows).toHaveCount(7);
  await page.getByLabel('Pairs of').selectOption('heron-1b');
  const against = votes.filter(({ a, b }) => Math.min(a, b) === 0 && Math.max(a, b) === 3);
  const scored = (points: number) =>
    String(against.filter(({ a, score }) => (a === 0 ? score : 1 - score) === points).length);
  await expect(rows.filter({ hasText: 'condor-72b' }).getByRole('cell')).toContainText([
    String(against.length),
    ...[1, 0.5, 0].map(scored),
  ]);
  await rows.last().scrollIntoViewIfNeeded();
  await audit(page, 'assisted board');
});
