// What must hold of every screen, tab and dialog, checked wherever a flow happens to be.
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';

const SIZES = [
  { width: 1920, height: 1200 },
  { width: 1280, height: 720 },
];

/** Returns the theme that was set before. */
function setTheme(page: Page, theme: string): Promise<string> {
  return page.evaluate((next) => {
    const { dataset } = document.documentElement;
    const before = dataset.theme ?? 'system';
    dataset.theme = next;
    return before;
  }, theme);
}

async function axeFindings(page: Page, theme: string, onlyRule?: string): Promise<string[]> {
  // Left alone, the builder sends axe's megabyte of source twice for each analysis.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
  // Outside legacy mode axe opens a second page, which Electron cannot.
  const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ['violations'] });
  const { violations } = await (onlyRule ? axe.withRules(onlyRule) : axe).analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} (${theme}): ${node.html.slice(0, 140)} ${node.failureSummary}`),
    );
}

/** Runs in the page. */
function layoutFindings(): string[] {
  const FRAMES = 'html, main, .page, .page-header, .tabs, .split > *, .inspector, .dialog-body';
  const CONTROLS = 'a[href], button, input, select, textarea, summary, [role=menuitem]';
  const shown = (selector: string, within: ParentNode = document) =>
    [...within.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());
  const start = (element: Element) => element.outerHTML.slice(0, 140);
  const isStop = (element: HTMLElement) => element.tabIndex >= 0;
  const hasStop = (element: Element | null) => element !== null && shown('*', element).some(isStop);
  // React keeps an element's handlers in a property with a random suffix.
  const takesClicks = (element: Element) =>
    Object.entries(element).some(([key, props]) => key.startsWith('__reactProps') && props.onClick);

  const tooWide = shown(FRAMES).filter((frame) => frame.scrollWidth > frame.clientWidth + 1);
  const outOfReach = shown('body *').filter((element) => {
    if (isStop(element)) return false;
    // A list or a timeline is one stop, and the arrow keys move within it.
    if (element.matches(CONTROLS))
      return !element.matches(':disabled') && !hasStop(element.closest('[data-arrows], [role=menu]'));
    // A row may take clicks for a link or a button inside it.
    return takesClicks(element) && !hasStop(element);
  });
  return [
    ...tooWide.map((frame) => `overflows sideways by ${frame.scrollWidth - frame.clientWidth} px: ${start(frame)}`),
    ...outOfReach.map((control) => `cannot be reached by Tab: ${start(control)}`),
  ];
}

async function photograph(page: Page, folder: string, name: string): Promise<void> {
  for (const size of SIZES) {
    await page.setViewportSize(size);
    // Plots and virtual lists are drawn again after a resize.
    await page.waitForTimeout(300);
    for (const theme of ['light', 'dark']) {
      await setTheme(page, theme);
      await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}-${size.width}-${theme}.png`) });
    }
  }
}

/**
 * Fails the test, without ending it, on a serious or critical axe finding in either theme, on sideways overflow, and
 * on a control that Tab cannot reach. `FRAMEJUDGE_SCREENSHOTS` names a folder for pictures in both themes and two sizes.
 */
export async function audit(page: Page, name: string): Promise<void> {
  // Both targets draw the same page, so one is enough.
  if (process.env.FRAMEJUDGE_TEST_ELECTRON && test.info().project.name !== 'electron') return;
  await expect(page.locator('.empty.loading')).toHaveCount(0);
  const before = await setTheme(page, 'light');
  const findings = [...(await page.evaluate(layoutFindings)), ...(await axeFindings(page, 'light'))];
  await setTheme(page, 'dark');
  findings.push(...(await axeFindings(page, 'dark', 'color-contrast')));
  if (process.env.FRAMEJUDGE_SCREENSHOTS) await photograph(page, process.env.FRAMEJUDGE_SCREENSHOTS, name);
  await setTheme(page, before);
  expect.soft(findings, `The audit of “${name}”`).toEqual([]);
}
