// The page reads in full without this script.

/** `POST /queues`, `/queues/:name` and `/queues/mail` are searches for routes, and all else is for words. */
const SEARCH = String.raw`
const routeOf = (text) => {
  const [method, ...path] = text.toLowerCase().split(' ');
  return { method, path: path.join(' '), shape: shapeOf(path.join(' ')) };
};
const shapeOf = (path) => path.replace(/\{[^}]*\}|<[^>]*>|\[[^\]]*\]|(?<=\/):\w+/g, '{}');
const fits = ({ path }, typed) => {
  const escape = (text) => text.replace(/[^\w/]/g, '\\$&');
  const parts = path.split(/(\{[^}]*\})/).map((part, at) => (at % 2 === 0 ? escape(part) : part.endsWith(":path}") ? '.*' : '[^/]+'));
  return new RegExp('^' + parts.join('') + '$').test(typed);
};

function matcherFor(query, items) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hasAll = (wanted) => ({ text }) => wanted.every((word) => text.includes(word));
  const typed = words.find((word) => word.startsWith('/'));
  if (!typed) return hasAll(words);

  const [path, routes] = [typed.replace(/\?.*/, ''), items.flatMap((item) => item.routes)];
  const method = words.find((word) => routes.some((route) => route.method === word));
  const candidates = routes.filter((route) => !method || route.method === method);
  const same = candidates.filter(({ shape }) => shape === shapeOf(path));
  const containing = candidates.filter((route) => route.shape.includes(shapeOf(path)) || route.path.includes(path));
  const serving = same.length > 0 ? [] : candidates.filter((route) => fits(route, path));
  const found = new Set(method && same.length > 0 ? same : [...containing, ...serving]);
  const rest = hasAll(words.filter((word) => word !== typed && word !== method));
  return (item) => (item.routes.some((route) => found.has(route)) ? rest(item) : found.size === 0 && hasAll(words)(item));
}
`;

const FILTERS = String.raw`
const familyTitles = new Map([...document.querySelectorAll('.group')].map((group) => ['#' + group.id, group.querySelector('h3').textContent]));

function itemOf(element) {
  const own = element.matches('details') ? element.querySelector('summary') : element;
  const owners = [...own.querySelectorAll('a')].map((link) => familyTitles.get(link.getAttribute('href')));
  const family = familyTitles.get('#' + element.closest('.group')?.id);
  const routes = (element.dataset.routes ?? '').split('\n').filter(Boolean);
  const text = [own.textContent, family, ...owners, ...routes].join(' ').toLowerCase();
  return { element, text, tags: element.dataset.tags.split(' '), routes: routes.map(routeOf) };
}

const panels = [...document.querySelectorAll('.filters')].map((filters) => {
  const section = filters.closest('section');
  const [search, menu, output] = ['input', 'select', 'output'].map((name) => filters.querySelector(name));
  const items = [...section.querySelectorAll('[data-tags]')].map(itemOf);
  const groups = [...section.querySelectorAll('[data-group]')];
  const openedBySearch = new Set();
  const apply = () => {
    const matches = matcherFor(search.value, items);
    const filtering = search.value.trim() !== '' || menu.value !== '';
    for (const item of items) item.element.hidden = !(matches(item) && (!menu.value || item.tags.includes(menu.value)));
    const found = items.filter(({ element }) => !element.hidden).length;
    for (const group of groups) {
      group.hidden = filtering && !group.querySelector('[data-tags]:not([hidden])');
      if (openedBySearch.delete(group)) group.open = false;
      // Laying out a whole large map would make the first keystroke lag.
      if (filtering && found <= 200 && group.open === false) openedBySearch.add(group), (group.open = true);
    }
    output.value = filtering ? found + ' of ' + items.length : '';
    section.querySelector('[data-no-match]').hidden = !filtering || found > 0;
  };
  filters.addEventListener('input', () => (apply(), remember()));
  // What the reader opens or closes is no longer the search's to undo.
  section.addEventListener('click', ({ target }) => target.closest('summary') && openedBySearch.delete(target.closest('[data-group]')));
  filters.hidden = false;
  return {
    section,
    keepOpen: (group) => openedBySearch.delete(group),
    read: () => [search.value, menu.value],
    set: (values) => (([search.value, menu.value] = values), apply()),
  };
});

// Each entry of the browser's history has its own filters.
const remember = () => history.replaceState({ filters: panels.map((panel) => panel.read()) }, '');
`;

/** Opens what a link leads to, even where a filter hides it. Back brings that filter back. */
const NAVIGATION = String.raw`
function reveal(mayClear) {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.matches('details') || (target.closest('[hidden]') && !mayClear)) return;
  const panel = panels.find(({ section }) => section.contains(target));
  if (target.closest('[hidden]')) panel.set(['', '']);
  for (let box = target; box; box = box.parentElement.closest('details')) (box.open = true), panel.keepOpen(box);
  // After the browser's own jump, which would take the focus away again.
  setTimeout(() => {
    target.scrollIntoView();
    target.querySelector('summary').focus();
  });
}

function arrive() {
  const remembered = history.state?.filters;
  remembered?.forEach((values, at) => panels[at]?.set(values));
  reveal(!remembered);
  remember();
}

const toNavigation = () => document.querySelector('nav a').focus({ preventScroll: true });
addEventListener('click', (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link?.matches('.skip')) event.preventDefault(), toNavigation();
  else if (link && link.hash === location.hash) reveal(true), setTimeout(remember);
});
// In a search box that holds text, Escape clears it.
addEventListener('keydown', ({ key, target }) => key === 'Escape' && !(target.matches('input') && target.value) && toNavigation());
addEventListener('hashchange', arrive);
arrive();
`;

export const SCRIPT = SEARCH + FILTERS + NAVIGATION;
