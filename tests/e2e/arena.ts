// An arena that is filled through the core before the app starts.
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { Core } from '../../src/main/api/core';
import type { Call } from '../../src/shared/api';
import type { StepRequest } from '../../src/shared/arena/api';
import { MODELS, scripted, videoFolder } from '../support/arena';
import { scratch, write } from '../support/files';
import { type App, test as base, goTo, openTab } from './app';

export const arena = 'yard';

interface Seed {
  records?: object[];
  /** Null leaves the name to be asked for. */
  person?: string | null;
  prepare?(call: Call, step: (request: Omit<StepRequest, 'arena'>) => Promise<void>): Promise<unknown>;
}

export const test = base.extend<{ openArena(tab: string, seed?: Seed): Promise<App> }>({
  openArena: ({ launch, server, workspace }, use) =>
    use(async (tab, { records, person = 'Kim', prepare } = {}) => {
      write(join(workspace, 'models.yaml'), server.config(MODELS));
      server.answer = scripted;
      const core = new Core({ workspace });
      const { call } = core;
      await call('import', { path: videoFolder(join(scratch(), arena)) });
      if (records) await call('import', { path: write(join(scratch(), 'battles.json'), records), name: arena });
      if (person) await call('drafts.set', { person: '', key: 'name', value: person });
      await prepare?.(call, async (request) => {
        for (const run of (await call('arena.start', { arena, ...request })).runs) await call('work.wait', { run });
      });
      await core.close();
      const app = await launch();
      await goTo(app.page, 'Arena');
      await app.page.getByRole('link', { name: arena, exact: true }).click();
      await openTab(app.page, tab);
      return app;
    }),
});

export const answer = (page: Page, letter: string) => page.getByRole('region', { name: `Answer ${letter}` });

/** Presses a key as a person would: not within the instant that a battle appears. */
export async function press(page: Page, key: string, judged: number): Promise<void> {
  await page.waitForTimeout(450);
  await page.keyboard.press(key);
  await expect(page.getByText(new RegExp(`^${judged} battles? judged`))).toBeVisible();
}
