// The Curate screen, opened on a workspace that the core has filled.
import { expect, type Page } from '@playwright/test';
import { Core } from '../../src/main/api/core';
import type { Call } from '../../src/shared/api';
import type { App } from './app';

/** Works on the workspace as another window would. */
export async function inCore<T>(workspace: string, work: (call: Call) => Promise<T>): Promise<T> {
  const core = new Core({ workspace });
  return work(core.call).finally(() => core.close());
}

export const nameIs = (call: Call, name: string) => call('drafts.set', { person: '', key: 'name', value: name });

export async function openAt(launch: () => Promise<App>, route: string): Promise<App> {
  const app = await launch();
  await app.page.getByRole('navigation', { name: 'Main' }).waitFor();
  await app.page.evaluate((hash) => location.assign(hash), `#/curate/${route}`);
  return app;
}

export const editorOf = (page: Page) => page.getByRole('region', { name: 'Editor' });

/** Keys are not taken in the first moment after the screen has changed. */
export const look = (page: Page) => page.waitForTimeout(400);

export async function lookAt(page: Page, id: string): Promise<void> {
  await expect(editorOf(page).locator('header').getByTitle(id, { exact: true })).toBeVisible();
  await look(page);
}

/** Once what was typed has reached the workspace. */
export async function reload(page: Page): Promise<void> {
  await look(page);
  await page.reload();
}
