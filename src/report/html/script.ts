/** Adds searching, and opens what a link leads to. The page reads in full without it. */
export const SCRIPT = String.raw`
for (const filters of document.querySelectorAll('.filters')) {
  const section = filters.closest('section');
  const [search, menu, output] = ['input', 'select', 'output'].map((name) => filters.querySelector(name));
  const items = [...section.querySelectorAll('[data-tags]')].map((element) => ({
    element,
    tags: element.dataset.tags.split(' '),
    text: (element.querySelector('summary') ?? element).textContent.toLowerCase(),
  }));
  const groups = [...section.querySelectorAll('[data-group]')].map((element) => ({ element, open: element.open }));
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = words.length > 0 || menu.value !== '';
    for (const { element, tags, text } of items) {
      element.hidden = !(words.every((word) => text.includes(word)) && (!menu.value || tags.includes(menu.value)));
    }
    const found = items.filter(({ element }) => !element.hidden).length;
    for (const { element, open } of groups) {
      element.hidden = filtering && !element.querySelector('[data-tags]:not([hidden])');
      // Laying out a whole large map would make the first keystroke lag.
      element.open = open || (filtering && found <= 200);
    }
    output.value = filtering ? found + ' of ' + items.length : '';
  };
  filters.addEventListener('input', apply);
  filters.addEventListener('clear', () => {
    search.value = menu.value = '';
    apply();
  });
  filters.hidden = false;
}

const reveal = (hash) => {
  const target = document.getElementById(hash.slice(1));
  if (!target?.matches('details')) return;
  if (target.closest('[hidden]')) target.closest('section').querySelector('.filters').dispatchEvent(new Event('clear'));
  for (let box = target; box; box = box.parentElement.closest('details')) box.open = true;
  // After the browser's own jump, which would take the focus away again.
  setTimeout(() => {
    target.scrollIntoView();
    target.querySelector('summary').focus();
  });
};
addEventListener('click', ({ target }) => reveal(target.closest('a[href^="#"]')?.hash ?? ''));
addEventListener('hashchange', () => reveal(location.hash));
reveal(location.hash);
`;
