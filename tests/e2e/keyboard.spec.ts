// A newcomer's whole job, mistakes included, with no pointer.

import { join } from 'node:path';
import { expect } from '@playwright/test';
import { choiceDataset, numberOf } from '../support/datasets';
import { scratch, write } from '../support/files';
import { button, expectFrames, importTable, menuItem, test } from './app';
import { audit } from './audit';
import { activate, tabTo, typeInto } from './keyboard';

test('two models are added, run to a budget and compared by keyboard alone', async ({ launch, server, workspace }) => {
  write(join(workspace, 'models.yaml'), server.config({ plain: { api_key: 'right-key' } }));
  server.key = 'right-key';
  server.answer = (seen) => (seen.model === 'plain' && numberOf(seen) === 1 ? 'B' : 'A');
  const app = await launch();
  const { page } = app;
  const { keyboard } = page;
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const link = (name: string | RegExp) => page.getByRole('link', { name, exact: true });
  const place = (name: RegExp) => page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name });
  const dialog = page.getByRole('dialog');

  await activate(place(/^Models/));
  await activate(button(page, 'Add a model'));
  await expect(field('Provider')).toBeFocused();
  await keyboard.press('End');
  await expect(field('Python file')).toBeVisible();
  await keyboard.press('Home');
  await typeInto(field('Name'), 'paid');
  await typeInto(field('Server address'), server.url.replace('http://', ''));
  await typeInto(field('API key'), 'wrong-key');
  await typeInto(field('Model id'), 'paid');
  await typeInto(field('$ per 1M in'), '1000');
  await typeInto(field('$ per 1M out'), '0');
  await keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Begin the address with http://');
  await typeInto(field('Server address'), server.url);
  await keyboard.press('Enter');
  await tabTo(button(page, /^paid/));
  await keyboard.press('ArrowDown');
  await expect(button(page, 'baseline-motion')).toBeFocused();
  await keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'baseline-motion' })).toBeVisible();
  await audit(page, 'baseline');

  // Choosing a path is the system's part of the job.
  await importTable(app, choiceDataset(scratch(), 4));
  await expectFrames(page, [0]);
  await keyboard.press('?');
  await expect(dialog).toContainText('Step one frame');
  await audit(page, 'shortcuts');
  await keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  const questions = page.getByRole('list', { name: 'Questions' }).getByRole('button');
  await tabTo(questions.first());
  await keyboard.press('ArrowDown');
  await expect(questions.nth(1)).toBeFocused();
  await keyboard.press('Space');
  await expect(button(page, 'Pause video')).toBeVisible();
  await keyboard.press('Tab');
  await expect(button(page, 'Previous frame')).toBeFocused();
  await expect(page.getByRole('tooltip')).toHaveText('Previous frame (←)');

  await activate(button(page, 'New run'));
  await expect(dialog).toContainText('4 items selected');
  await keyboard.press('Escape');
  await expect(button(page, 'New run')).toBeFocused();
  await keyboard.press('Enter');
  await activate(button(page, 'Start run'));
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('3 / 4');

  await activate(link('quiz'));
  await activate(button(page, 'New run'));
  await tabTo(field('Model'));
  await keyboard.type('pa');
  await typeInto(field('Budget ($)'), '2.5');
  await expect(dialog).toContainText('The estimate below is rough');
  await expect(button(page, 'Start run')).toBeEnabled();
  await keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('HTTP 401');
  await audit(page, 'run stopped');
  await activate(link('Open its settings'));
  await typeInto(field('API key'), 'right-key');
  await activate(button(page, 'Save and test connection'));
  await expect(page.getByText(/Connected in/)).toBeVisible();
  await expect(button(page, 'Save and test connection')).toBeFocused();
  await activate(place(/^Runs/));
  await activate(link('paid'));
  await activate(button(page, 'Resume'));

  // Each call costs a dollar.
  await expect(button(page, 'Change budget')).toBeFocused();
  await expect(page.getByText('another call could pass the budget of $2.50')).toBeVisible();
  await expect(button(page, 'Resume')).toHaveCount(0);
  await keyboard.press('Enter');
  await expect(dialog).toContainText('At that rate, all of them come to about $4.00.');
  await expect(button(page, 'Resume')).toBeDisabled();
  await audit(page, 'budget');
  await typeInto(field('Budget ($)'), '5');
  await keyboard.press('Enter');
  await expect(page.getByRole('row', { name: /Overall/ })).toContainText('4 / 4');

  await activate(button(page, 'Export'));
  await expect(menuItem(page, 'HTML report…')).toBeFocused();
  await keyboard.press('ArrowUp');
  await expect(page.getByRole('menuitem').last()).toBeFocused();
  await audit(page, 'export menu');
  await keyboard.press('Escape');
  await expect(button(page, 'Export')).toBeFocused();

  await activate(link(/^Results/));
  const frames = page.getByRole('group', { name: 'Pictures sent' }).getByRole('button');
  await tabTo(frames.first());
  await keyboard.press('End');
  await keyboard.press('Enter');
  await expectFrames(page, [39]);
  await activate(button(page, 'Enlarge'));
  await expect(dialog).toContainText('8 of 8');
  await keyboard.press('ArrowLeft');
  await expect(dialog).toContainText('7 of 8');
  await audit(page, 'enlarged frame');
  await keyboard.press('Escape');
  await expect(button(page, 'Enlarge')).toBeFocused();
  await activate(link('Settings'));
  await expect(page.getByRole('row', { name: /^model\.name/ })).toContainText('paid');
  await audit(page, 'run settings');

  await activate(page.getByRole('main').getByRole('link', { name: 'Compare' }));
  await tabTo(link('too few videos'));
  await expect(page.getByRole('tooltip')).toHaveText('4 items on 1 video');
  await activate(link('1 lost'));
  await expect(page.getByRole('region', { name: 'Reply of plain' })).toContainText('wrong');
  await activate(link('Accuracy and cost'));
  await expect(page.getByRole('row', { name: /^paid/ })).toContainText('$1,000.00');
  const names = page.getByRole('rowheader').getByRole('link');
  await activate(button(page, 'Run'));
  await expect(names).toHaveText(['paid', 'plain']);
  await keyboard.press('Enter');
  await expect(names).toHaveText(['plain', 'paid']);
  await audit(page, 'compare cost');
  await activate(link(/^Settings that differ/));
  await expect(page.getByRole('row', { name: /^model\.name/ })).toContainText('paidplain');
  await audit(page, 'compare settings');
});
