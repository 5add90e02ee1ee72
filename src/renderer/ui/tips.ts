// A browser shows a `title` only under the pointer. This shows it on a control that the keyboard has reached.
const tip = Object.assign(document.createElement('div'), { className: 'tip', ariaHidden: 'true' });

addEventListener('focusin', ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches(':is(a, button, select):focus-visible')) return;
  const text = target.title || (target.matches('a') && target.querySelector<HTMLElement>('[title]')?.title);
  if (!text) return;
  tip.textContent = text;
  document.body.append(tip);
});

for (const type of ['focusout', 'keydown', 'pointerdown']) addEventListener(type, () => tip.remove(), true);
