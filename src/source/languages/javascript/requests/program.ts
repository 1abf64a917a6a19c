// The type checker over a tree's own files. Installed packages are not read, so their types are unknown.
import type { ts as TypeScript } from 'ts-morph';
import { readSource } from '../../../../repo/tree.js';
import type { Scalar, Sources } from '../../../syntax/request-shape.js';
import { loadCompiler, ts } from '../parser/compiler.js';

export type Node = TypeScript.Node;

const LIBRARY_FILE = '/\0library.d.ts';
/** All that request types use of the standard library, which takes a second to load. */
const LIBRARY = `interface Array<T> { [index: number]: T } interface ReadonlyArray<T> { readonly [index: number]: T }
interface Boolean {} interface Function {} interface CallableFunction {} interface NewableFunction {} interface Date {}
interface IArguments {} interface Number {} interface Object {} interface RegExp {} interface String {}
type Partial<T> = { [P in keyof T]?: T[P] }; type Required<T> = { [P in keyof T]-?: T[P] };
type Readonly<T> = { [P in keyof T]: T[P] }; type Pick<T, K extends keyof T> = { [P in K]: T[P] };
type Exclude<T, U> = T extends U ? never : T; type Omit<T, K> = Pick<T, Exclude<keyof T, K>>;
type Record<K extends keyof any, T> = { [P in K]: T };`;
const MAX_REFERENCES = 20;

export class Program {
  readonly checker: TypeScript.TypeChecker;
  private readonly program: TypeScript.Program;

  constructor({ tree, resolver }: Sources, files: readonly string[]) {
    loadCompiler();
    const read = (name: string): string | undefined =>
      name === LIBRARY_FILE ? LIBRARY : readSource(tree, name.slice(1));
    const host: TypeScript.CompilerHost = {
      getSourceFile: (name) => {
        const text = read(name);
        return text === undefined ? undefined : ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
      },
      resolveModuleNameLiterals: (literals, importer) =>
        literals.map(({ text }) => {
          const found = resolver.resolve(importer.slice(1), text);
          if (found.kind !== 'file') return { resolvedModule: undefined };
          const extension = /\.\w+$/.exec(found.path)?.[0] ?? '.js';
          return { resolvedModule: { resolvedFileName: `/${found.path}`, extension } };
        }),
      readFile: () => undefined,
      fileExists: () => false,
      writeFile: () => undefined,
      getDefaultLibFileName: () => LIBRARY_FILE,
      getCurrentDirectory: () => '/',
      getCanonicalFileName: (name) => name,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => '\n',
    };
    const options = {
      ...{ allowJs: true, resolveJsonModule: true, strictNullChecks: true, experimentalDecorators: true },
      ...{ jsx: ts.JsxEmit.Preserve, module: ts.ModuleKind.Preserve, types: [] },
    };
    this.program = ts.createProgram({ rootNames: files.map((file) => `/${file}`), options, host });
    this.checker = this.program.getTypeChecker();
  }

  file(path: string): TypeScript.SourceFile | undefined {
    return this.program.getSourceFile(`/${path}`);
  }

  files(): readonly TypeScript.SourceFile[] {
    return this.program.getSourceFiles();
  }

  /** What a name or a member stands for, across files. Any other node stands for itself. */
  valueOf(node: Node): Node {
    let value = unwrap(node);
    for (let hop = 0, next; hop < MAX_REFERENCES && (next = this.definitionOf(value)); hop++) value = unwrap(next);
    return value;
  }

  scalarOf(node: Node | undefined): Scalar | undefined {
    const value = node && this.valueOf(node);
    if (!value) return undefined;
    if (ts.isStringLiteralLike(value)) return value.text;
    const text = value.getText().replaceAll('_', '');
    if (text === 'true' || text === 'false') return text === 'true';
    return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
  }

  numberOf(node: Node | undefined): number | undefined {
    const value = this.scalarOf(node);
    return typeof value === 'number' ? value : undefined;
  }

  /** The entries of an object literal, those that it spreads included. */
  entriesOf(node: Node | undefined, depth = 0): Map<string, Node> {
    const value = node && this.valueOf(node);
    if (!value || !ts.isObjectLiteralExpression(value) || depth > MAX_REFERENCES) return new Map();
    return new Map(
      value.properties.flatMap((property): [string, Node][] => {
        if (ts.isSpreadAssignment(property)) return [...this.entriesOf(property.expression, depth + 1)];
        if (ts.isShorthandPropertyAssignment(property)) return [[property.name.text, property.name]];
        return ts.isPropertyAssignment(property) ? [[keyOf(property.name), property.initializer]] : [];
      }),
    );
  }

  itemsOf(node: Node | undefined): readonly Node[] {
    const value = node && this.valueOf(node);
    return value && ts.isArrayLiteralExpression(value) ? value.elements : [];
  }

  /** The values of a list, an enum or an object of constants. */
  valuesOf(node: Node | undefined): Scalar[] {
    const value = node && this.valueOf(node);
    if (value && ts.isEnumDeclaration(value))
      return value.members.flatMap((member) => this.checker.getConstantValue(member) ?? []);
    return [...this.itemsOf(value), ...this.entriesOf(value).values()].flatMap((item) => this.scalarOf(item) ?? []);
  }

  private definitionOf(node: Node): Node | undefined {
    if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return undefined;
    const { checker } = this;
    const named = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
    const declaration = symbol?.valueDeclaration;
    if (!declaration) return undefined;
    if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
    if (ts.isExportAssignment(declaration)) return declaration.expression;
    if (ts.isEnumDeclaration(declaration) || ts.isClassDeclaration(declaration)) return declaration;
    if (ts.isVariableDeclaration(declaration) || ts.isPropertyAssignment(declaration) || ts.isEnumMember(declaration))
      return declaration.initializer;
    // `exports.name = value`
    const assignment = ts.isBinaryExpression(declaration) ? declaration : declaration.parent;
    return assignment && ts.isBinaryExpression(assignment) ? assignment.right : undefined;
  }
}

/** Without brackets, `await`, `|| {}` and what only speaks of types. */
export function unwrap(node: Node): Node {
  const inner = wrappedBy(node);
  return inner ? unwrap(inner) : node;
}

export function wrappedBy(node: Node): Node | undefined {
  if (ts.isBinaryExpression(node))
    return /^(\|\||\?\?)$/.test(node.operatorToken.getText()) && node.right.getText() === '{}' ? node.left : undefined;
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isAwaitExpression(node);
  return isWrapper ? node.expression : undefined;
}

/** `b` for `a.b`, `b` and `b(...)`. */
export function lastNameOf(node: Node): string {
  if (ts.isCallExpression(node)) return lastNameOf(node.expression);
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isIdentifier(node) ? node.text : '';
}

function keyOf(name: TypeScript.PropertyName): string {
  return ts.isComputedPropertyName(name) ? lastNameOf(name.expression) : name.text;
}

/** The decorators that are calls, by name. */
export function decoratorsOf(node: Node): Map<string, readonly Node[]> {
  const calls = ((ts.canHaveDecorators(node) && ts.getDecorators(node)) || []).map(({ expression }) => expression);
  return new Map(calls.filter(ts.isCallExpression).map((call) => [lastNameOf(call), call.arguments]));
}
