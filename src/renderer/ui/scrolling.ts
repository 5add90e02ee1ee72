/**
 * The `ref` of anything that scrolls. It is a Tab stop while it has more than it can show, so that the keyboard can
 * scroll it, and no stop otherwise.
 */
export function scrolls(element: HTMLElement | null): (() => void) | undefined {
  if (!element) return undefined;
  const update = () => {
    const overflows = element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
    if (overflows) element.tabIndex = 0;
    else if (element !== document.activeElement) element.removeAttribute('tabindex');
  };
  const sizes = new ResizeObserver(update);
  const watch = () => {
    sizes.disconnect();
    for (const part of [element, ...element.children]) sizes.observe(part);
  };
  const contents = new MutationObserver(watch);
  contents.observe(element, { childList: true, characterData: true, subtree: true });
  element.dataset.scrolls = '';
  watch();
  return () => {
    sizes.disconnect();
    contents.disconnect();
  };
}
