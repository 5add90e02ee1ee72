import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { ROOT } from '../support/files';
import { KEY } from '../support/providers/dialect';
import { DIALECTS, ProviderServer } from '../support/providers/server';
import { button, goTo, test } from './app';
import { audit } from './audit';

test('a provider and a Python class are added, tested and saved to the config', async ({ launch, workspace }) => {
  const [router, claude, gemini] = await Promise.all(
    (['openrouter', 'anthropic', 'gemini'] as const).map((name) =>
      new ProviderServer(DIALECTS[name](), () => ({ text: `Orange, says ${name}` })).start(),
    ),
  );
  const app = await launch();
  const { page } = app;
  const begin = async (provider: string, server?: ProviderServer) => {
    await button(page, 'Add a model').click();
    await page.getByLabel('Provider', { exact: true }).selectOption(provider);
    if (!server) return;
    await page.getByLabel('Server address').fill(server.url);
    await page.getByLabel('Or its environment variable').fill('');
    await page.getByLabel('API key').fill(KEY);
  };
  const expectReply = async (reply: string) => {
    await button(page, 'Save and test connection').click();
    await expect(page.getByText(`it said: “${reply}”`)).toBeVisible({ timeout: 30_000 });
  };
  try {
    await goTo(page, 'Models');
    await begin('OpenRouter', router);
    await button(page, 'List models').click();
    await page.getByLabel('On the server').selectOption('seer');
    await expect(page.getByLabel('$ per 1M in')).toHaveValue('2.5');
    await page.getByLabel('$ per 1M cache reads').fill('0.25');
    await button(page, 'Endpoint').click();
    await page.getByLabel('Endpoint 2', { exact: true }).fill(`${router?.url}/nothing`);
    await page.getByText('Boxes for the zoom tool').click();
    await page.getByLabel('Scale of a box').selectOption('pixels');
    await expectReply('Orange, says openrouter');
    await expect(page.getByText(/\/nothing answered HTTP 404/)).toBeVisible();

    await audit(page, 'model on a server');
    // These two SDKs are loaded only now, from the built app.
    for (const [provider, server] of [
      ['anthropic', claude],
      ['gemini', gemini],
    ] as const) {
      await begin(provider, server);
      await page.getByLabel('Name', { exact: true }).fill(provider);
      await page.getByLabel('Model id').fill(provider === 'gemini' ? 'gemini-2.5-pro' : 'seer');
      await expect(page.getByLabel('$ per 1M in')).toHaveAttribute(
        'placeholder',
        provider === 'gemini' ? '1.25' : 'Unknown',
      );
      await expectReply(`Orange, says ${provider}`);
    }

    await begin('A Python class');
    await page.getByLabel('Name', { exact: true }).fill('wrapped');
    await app.choose(join(ROOT, 'examples/WindowModel.py'), () => button(page, 'Choose…').click());
    await expect(page.getByLabel('Python file', { exact: true })).toHaveValue(/WindowModel\.py$/);
    await expectReply('A');
    await expect(page.getByRole('region', { name: 'Log' })).toContainText('Asked about orange.mp4');
    await audit(page, 'python model');

    const written = readFileSync(join(workspace, 'models.yaml'), 'utf8');
    expect(written).not.toContain(KEY);
    expect(parse(written).models).toMatchObject({
      seer: {
        preset: 'openrouter',
        model_server: [router?.url, `${router?.url}/nothing`],
        price: { input: 2.5, output: 10, cache_read: 0.25 },
        tools: { image_zoom_in_tool_reason: { bbox_scale: 'pixels' } },
      },
      anthropic: { model_type: 'claude' },
      gemini: { model_type: 'gemini' },
      wrapped: { model_type: 'python' },
    });
  } finally {
    await Promise.all([router, claude, gemini].map((server) => server?.stop()));
  }
});
