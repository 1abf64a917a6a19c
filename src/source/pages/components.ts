import { unique } from '../../support/collections.js';
import type { Expression } from '../syntax/summary.js';
import { findAll } from '../syntax/walk.js';
import type { Constants, Term } from './constants.js';

export interface Element {
  /** `Route` for `<Route>` and for `<Router.Route>`. */
  tag: string;
  line?: number;
  /** One that has no value is `true`. */
  attribute(name: string): Term | undefined;
  children: Term[];
}

/** Undefined for anything but JSX. A fragment has the tag ''. */
export function elementOf(term: Term): Element | undefined {
  const { node } = term;
  if (node.kind !== 'opaque' || !node.text.startsWith('Jsx')) return undefined;
  const { parts, element } = node;
  const [first] = parts;
  const isFragment = node.text.startsWith('JsxFragment');
  const values = new Map(element?.attributes);
  // The tag comes first and, where it is closed apart, last.
  const end = node.text.startsWith('JsxElement') ? parts.length - 1 : 0;
  const isChild = (index: number): boolean => isFragment || (index > Math.max(0, ...values.values()) && index < end);
  return {
    tag: !isFragment && (first?.kind === 'name' || first?.kind === 'member') ? first.name : '',
    line: element?.line,
    attribute(name) {
      const index = values.get(name);
      return index === undefined ? undefined : { ...term, node: parts[index] ?? { kind: 'literal', value: true } };
    },
    children: parts.filter((_, index) => isChild(index)).map((part) => ({ ...term, node: part })),
  };
}

/** What the names in an expression stand for: imported, loaded lazily or declared beside it. */
export function componentsIn(constants: Constants, term: Term): Term[] {
  const lazilyLoaded = ({ node, file }: Term): Term[] =>
    findAll(node, 'dynamicImport').flatMap(({ from }) => {
      const module = constants.importedFile(file, constants.text({ node: from, file }) ?? '');
      const whole: Expression = { kind: 'literal' };
      return module === undefined ? [] : (constants.exported(module, 'default') ?? { node: whole, file: module });
    });
  const start = term.bound ? constants.follow(term) : term;
  const named = findAll(start.node, 'name').flatMap((node) => {
    const found = constants.follow({ ...start, node });
    const loaded = found.file === start.file && found.node.kind === 'call' ? lazilyLoaded(found) : [];
    if (loaded.length > 0) return loaded;
    // A name that leads nowhere is a package's.
    return found.node === node ? [] : found;
  });
  return [...named, ...lazilyLoaded(start)];
}

export function filesOfComponents(constants: Constants, terms: readonly (Term | undefined)[]): string[] {
  return unique(terms.flatMap((term) => (term ? componentsIn(constants, term) : [])).map(({ file }) => file));
}
