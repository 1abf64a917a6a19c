import { exportedLinks, importedLink, starSource } from '../syntax/linkage.js';
import type { Expression, Statement } from '../syntax/summary.js';
import { blocksOf, flatten, lastName, walk } from '../syntax/walk.js';
import { type Declaration } from './members.js';
import { COMMON_JS, type Outline } from './model.js';
import { bindingsOf, linkTerm, type TermScope } from './scope.js';
import { moduleTerm, specifierOf, type Term } from './terms.js';

/** What a module offers to others. `scope` has its names bound. */
export function exportsOf(body: readonly Statement[], scope: TermScope): Pick<Outline, 'exports' | 'stars'> {
  const exports: Outline['exports'] = [];
  const stars: string[] = [];
  const exportsEverything = scope.rules.exports === 'everything';
  for (const node of scope.statementsOf(body)) {
    const star = starSource(node);
    if (star !== undefined) stars.push(star);
    if (node.kind === 'import' && exportsEverything) {
      for (const binding of node.bindings) exports.push([binding.local, linkTerm(importedLink(node.from, binding))]);
    } else if (node.kind === 'export') {
      for (const [name, value] of exportedLinks(node))
        exports.push([name, typeof value === 'string' ? scope.lookUp(value) : linkTerm(value)]);
    } else if (node.kind === 'declare' && !exportsEverything) {
      for (const [name] of bindingsOf(node.target)) {
        if (node.exported || name === COMMON_JS) exports.push([name, scope.lookUp(name)]);
        else if (name.startsWith(`${COMMON_JS}.`)) exports.push([name.slice(COMMON_JS.length + 1), scope.lookUp(name)]);
      }
    }
  }
  return { exports, stars };
}

/** A body's declarations. The tests of the branches that one stands in are part of it. */
export function declarationsIn(
  body: readonly Statement[],
  scope: TermScope,
  guards: Expression[],
): { node: Declaration; guards: Expression[] }[] {
  return body.flatMap((node) => {
    if (node.kind === 'declare') return [{ node, guards }];
    if (!scope.reachesInto(node)) return [];
    return blocksOf(node).flatMap((inner, side) =>
      declarationsIn(
        inner,
        scope,
        node.kind === 'if' ? [...guards, node.test, { kind: 'literal', value: side }] : guards,
      ),
    );
  });
}

/** The specifier of a statement that only loads a module. */
export function bareImport(statement: Statement, scope: TermScope): string | undefined {
  if (statement.kind === 'import') return statement.from;
  return statement.kind === 'expression' ? loadedBy(statement.value, scope) : undefined;
}

/** The modules that a module's own statements load. */
export function loadOrderOf(body: readonly Statement[], scope: TermScope): Outline['loadOrder'] {
  return flatten(body).flatMap((statement) => {
    const found = 'from' in statement && statement.from !== undefined ? [moduleTerm(statement.from)] : [];
    // What is imported from a package may be a module in it.
    if (statement.kind === 'import' && scope.rules.packages)
      found.push(...statement.bindings.map((binding) => linkTerm(importedLink(statement.from, binding))));
    if (statement.kind === 'declare' || statement.kind === 'expression') {
      walk(statement.value, (node) => {
        const specifier = node.kind === 'call' ? loadedBy(node as Expression, scope) : undefined;
        if (specifier !== undefined) found.unshift(moduleTerm(specifier));
        return node.kind !== 'function' && node.kind !== 'class';
      });
    }
    return found.map((module): [Term, number] => [module, statement.line]);
  });
}

function loadedBy(node: Expression, scope: TermScope): string | undefined {
  return node.kind === 'call' && scope.rules.loadsModule(node.callee) ? specifierOf(scope.termOf(node)) : undefined;
}

export function effectName(statement: Statement): string {
  let value = statement.kind === 'expression' ? statement.value : undefined;
  while (value?.kind === 'unary') value = value.value;
  const called = value?.kind === 'call' ? lastName(value) : undefined;
  return called === undefined ? 'top-level code' : `${called}()`;
}
