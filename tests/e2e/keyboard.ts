// Working the app with no mouse.
import { expect, type Locator } from '@playwright/test';

const MOST_STOPS = 80;

/** Presses Tab, or Shift+Tab if it lies behind, until the control has the focus and shows it. */
export async function tabTo(control: Locator): Promise<void> {
  await expect(control).toBeEnabled();
  for (let stop = 0; stop < MOST_STOPS; stop++) {
    const key = await control.evaluate((element) => {
      const focused = document.activeElement as Element;
      if (focused === element) return null;
      return focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING ? 'Tab' : 'Shift+Tab';
    });
    if (key === null) break;
    await control.page().keyboard.press(key);
  }
  await expect(control).toBeFocused();
  await expect(control).not.toHaveCSS('outline-style', 'none');
}

export async function activate(control: Locator, key = 'Enter'): Promise<void> {
  await tabTo(control);
  await control.page().keyboard.press(key);
}

export async function typeInto(field: Locator, text: string): Promise<void> {
  await tabTo(field);
  await field.page().keyboard.type(text);
}
