// What imports and exports mean, for the evaluator and for the symbol graph alike.
import { nameOf } from '../../repo/paths.js';
import type { Expression, ImportBinding, Statement } from './summary.js';
import type { Traits } from './traits.js';

export type Resolution =
  /** Where it `hides` a built-in module, what it does not export is that module's. */
  | { kind: 'file'; path: string; hides?: string }
  /** A package that is only folders. An installed package of its `name` would win over it. Go's declares a name. */
  | { kind: 'namespace'; folders: string[]; name?: string; declaredAs?: string }
  /** One that no manifest declares may be the project's own code, under an alias that we do not know. */
  | { kind: 'external'; name: string; isUndeclared?: boolean }
  | { kind: 'missing' };

/** Finds the files that one language's imports name. */
export interface Resolver {
  resolve(importer: string, specifier: string): Resolution;
  /** A package's module of that name. */
  submodule?(parent: Resolution, name: string): Resolution | undefined;
  /** The files that run before a module does, outermost first. */
  parentPackages?(path: string): string[];
  /** Where a folder's files are loaded as one: those files. */
  filesOfPackage?(folder: string): string[];
  /** What the running program calls a file. */
  moduleName?(path: string): string;
}

/** Another module, or one of its members. */
export interface Link {
  from: string;
  member?: string;
}

export function importedLink(from: string, { imported, local, topPackage }: ImportBinding): Link {
  return topPackage ? { from: local } : linkTo(from, imported);
}

/** Each name that the statement exports, with the local name or the link that it stands for. */
export function exportedLinks({ names, from }: Statement & { kind: 'export' }): [name: string, value: string | Link][] {
  return names.map(({ local, exported }) => [exported, from === undefined ? local : linkTo(from, local)]);
}

/** The module whose names a statement takes over: `export *` or `import *`. */
export function starSource(statement: Statement): string | undefined {
  if (statement.kind === 'export') return statement.star && statement.names.length === 0 ? statement.from : undefined;
  return statement.kind === 'import' && statement.star ? statement.from : undefined;
}

/** What a node of a summary may import: as a statement, or as a call that is given one text. */
export function linksOf(node: object): Link[] {
  const part = node as Statement | Expression;
  if (part.kind === 'import')
    return [{ from: part.from }, ...part.bindings.map((item) => importedLink(part.from, item))];
  const specifier = part.kind === 'dynamicImport' ? part.from : part.kind === 'call' ? part.args[0] : undefined;
  return specifier?.kind === 'literal' && typeof specifier.value === 'string' ? [{ from: specifier.value }] : [];
}

export function passesThroughStar({ defaultExport }: Traits, name: string): boolean {
  return name !== defaultExport;
}

export function isPackageFile({ packages }: Traits, path: string): boolean {
  return nameOf(path) === packages?.initialiser;
}

function linkTo(from: string, name: string): Link {
  return name === '*' ? { from } : { from, member: name };
}
