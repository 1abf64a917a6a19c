import { uniqueBy } from '../../support/collections.js';
import type { Place } from '../../support/position.js';
import type { Expression } from '../syntax/summary.js';
import { findAll, lastName } from '../syntax/walk.js';
import { basePathOf } from './app-files.js';
import { componentsIn, elementOf, filesOfComponents } from './components.js';
import type { Term } from './constants.js';
import type { App, Page, PageFramework } from './model.js';
import { colonPaths } from './segments.js';

const MAKES_ROUTER = /^(?:create(?:Browser|Hash|Memory)Router|useRoutes)$/;
const LISTS_ROUTES = /^(?:Routes|Switch)$/;
const DECLARES_ROUTES =
  /\b(?:create(?:Browser|Hash|Memory)Router|useRoutes)\s*\(|<(?:Routes|Switch|BrowserRouter)\b[^]*<Route\b|\bbasename=/;
const PARTS = ['element', 'Component', 'component', 'render', 'lazy', 'loader', 'action'];
/** How many components deep a `<Routes>` may lie below the route that shows it. */
const MAX_WRAPPERS = 3;
const MAX_DEPTH = 32;

interface Around {
  path: string;
  frames: string[];
  depth: number;
}

/** React Router as a library: route objects and `<Route>` elements, in code. */
export const reactRouter: PageFramework = {
  packages: ['react-router', 'react-router-dom'],
  read(app) {
    const { constants } = app;
    const files = app.sourcesMatching(DECLARES_ROUTES);
    const trees = files.flatMap((file) => treesIn(constants.statementsOf(file), file));
    const elements = files.flatMap((file) =>
      findAll(constants.statementsOf(file), 'opaque').map((node) => elementOf({ node, file })),
    );
    const basenames = [
      ...trees.map((tree) => constants.property(constants.argumentsOf(tree)[1], 'basename')),
      ...elements.map((element) => element?.attribute('basename')),
    ];
    const base = basePathOf(app, basenames.find(Boolean));

    // A tree that a route shows continues that route's path, so it is not also read by itself.
    const readings = trees.map((tree) => new TreeReading(app, tree));
    for (const { root, pages, unknown } of readings) {
      if (readings.some((other) => other.root !== root && other.entered.has(root.node))) continue;
      for (const { path, ...page } of pages) app.add(colonPaths(path), { ...page, base });
      for (const place of unknown) app.cannotTell(place, 'these pages are not listed as constants');
    }
  },
};

/** The calls and elements within some code that take a list of routes. */
function treesIn(code: unknown, file: string): Term[] {
  const calls = findAll(code, 'call').filter((call) => MAKES_ROUTER.test(lastName(call.callee) ?? ''));
  const lists = findAll(code, 'opaque').filter((node) => {
    const element = elementOf({ node, file });
    // Many component libraries have a `<Switch>` too.
    const holdsRoute = element?.children.some((child) => elementOf(child)?.attribute('path'));
    return LISTS_ROUTES.test(element?.tag ?? '') && (element?.tag === 'Routes' || holdsRoute);
  });
  return [...calls, ...lists].map((node) => ({ node, file }));
}

class TreeReading {
  /** Their paths are still as React Router spells them. */
  readonly pages: Omit<Page, 'base'>[] = [];
  readonly unknown: Place[] = [];
  readonly entered = new Set<Expression>();

  constructor(
    private readonly app: App,
    readonly root: Term,
  ) {
    this.enter(root, { path: '', frames: [], depth: 0 });
  }

  private enter(tree: Term, around: Around): void {
    if (this.entered.has(tree.node) && (tree.node === this.root.node || around.depth > MAX_DEPTH / 4)) return;
    this.entered.add(tree.node);
    const lists = elementOf(tree)?.children ?? this.app.constants.argumentsOf(tree).slice(0, 1);
    this.addAll(lists, { ...around, frames: [...around.frames, tree.file] });
  }

  private addAll(lists: readonly Term[], around: Around): void {
    const { constants } = this.app;
    for (const item of around.depth > MAX_DEPTH ? [] : lists.flatMap((list) => constants.items(list))) {
      const { node, file } = item;
      const element = elementOf(item);
      const inner = { ...around, depth: around.depth + 1 };
      if (element && (element.tag === '' || element.tag === 'Fragment')) this.addAll(element.children, inner);
      else if (element)
        this.addRoute({ file, line: element.line ?? 1 }, (name) => element.attribute(name), element.children, inner);
      else if (node.kind === 'object') {
        const line = node.properties.find((entry) => entry.kind === 'property')?.line ?? 1;
        const children = constants.property(item, 'children');
        this.addRoute({ file, line }, (name) => constants.property(item, name), children ? [children] : [], inner);
      } else if (node.kind === 'call' && /^createRoutesFrom(Elements|Children)$/.test(lastName(node) ?? ''))
        this.addAll(constants.argumentsOf(item), inner);
      else this.unknown.push({ file, line: 'line' in node ? node.line : 1 });
    }
  }

  private addRoute(
    place: Place,
    option: (name: string) => Term | undefined,
    children: readonly Term[],
    around: Around,
  ): void {
    const { constants } = this.app;
    const written = option('path');
    const own = written ? constants.text(written) : '';
    if (own === undefined) return void this.unknown.push(place);
    const isAbsolute = own.startsWith('/') && `${own}/`.startsWith(`${around.path}/`);
    const path = (isAbsolute ? own : `${around.path}/${own}`).replace(/\/+/g, '/').replace(/\/$/, '');

    // Before version 6, a route's children are what it shows.
    const isContent = (child: Term): boolean => !/Route$|^$|^Fragment$/.test(elementOf(child)?.tag ?? '');
    const shown = [...PARTS.flatMap((name) => option(name) ?? []), ...children.filter(isContent)];
    const files = filesOfComponents(constants, shown);
    const nested = path.endsWith('*') ? shown.flatMap((term) => this.treesShownBy(term, MAX_WRAPPERS)) : [];
    const isIndex = constants.text(option('index')) === 'true';
    if ((written || isIndex) && nested.length === 0)
      this.pages.push({ ...place, path, own: files, frames: around.frames });

    const below = { ...around, path: path.replace(/\/\*$/, ''), frames: [...around.frames, ...files] };
    this.addAll(
      children.filter((child) => !isContent(child)),
      below,
    );
    for (const tree of nested) this.enter(tree, below);
  }

  private treesShownBy(term: Term, wrappers: number): Term[] {
    const direct = treesIn(term.node, term.file);
    if (direct.length > 0 || wrappers === 0) return direct;
    const { constants } = this.app;
    const tags = findAll(term.node, 'opaque').flatMap(({ parts: [tag] }) => (tag ? { ...term, node: tag } : []));
    const components = (wrappers === MAX_WRAPPERS ? [term] : tags).flatMap((shown) => componentsIn(constants, shown));
    const found = components.flatMap((component) => this.treesShownBy(constants.follow(component), wrappers - 1));
    return uniqueBy(found, ({ node }) => node);
  }
}
