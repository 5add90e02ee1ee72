// The report's filters, box switch and arrow keys. It reads the page and never writes markup.
const rows = [...document.querySelectorAll('[data-facets]')].map((element) => ({
  element,
  facets: JSON.parse(element.dataset.facets),
  text: element.textContent.toLowerCase(),
}));

function applyFilters() {
  const search = document.querySelector('.filters input').value.trim().toLowerCase();
  const chosen = [...document.querySelectorAll('[data-filter]')].filter((select) => select.value);
  for (const { element, facets, text } of rows)
    element.hidden =
      !text.includes(search) || chosen.some((select) => !facets[select.dataset.filter].includes(select.value));
  document.querySelector('.filters output').textContent =
    `${rows.filter(({ element }) => !element.hidden).length} shown`;
}

if (rows.length) {
  document.querySelector('.filters').addEventListener('input', applyFilters);
  // A browser brings the filters' values back with the page.
  addEventListener('pageshow', applyFilters);
}

addEventListener('mouseover', ({ target }) => {
  const step = target.closest?.('.tool')?.dataset.step;
  for (const mark of document.querySelectorAll('.outlines .step'))
    mark.classList.toggle('current', mark.dataset.step === step);
});

addEventListener('keydown', ({ key, altKey, metaKey }) => {
  const rel = { ArrowLeft: 'prev', ArrowRight: 'next' }[key];
  if (rel && !altKey && !metaKey) document.querySelector(`a[rel=${rel}]`)?.click();
});
