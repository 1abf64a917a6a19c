import { exportedLinks, importedLink, starSource } from '../syntax/linkage.js';
import type { Expression, Statement } from '../syntax/summary.js';
import { blocksOf, lastName } from '../syntax/walk.js';
import { type Declaration } from './members.js';
import { COMMON_JS, type Outline } from './model.js';
import { bindingsOf, linkTerm, type TermScope } from './scope.js';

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

export function effectName(statement: Statement): string {
  if (statement.kind === 'import') return `import ${statement.from}`;
  let value = statement.kind === 'expression' ? statement.value : undefined;
  while (value?.kind === 'unary') value = value.value;
  const called = value?.kind === 'call' ? lastName(value) : undefined;
  return called === undefined ? 'top-level code' : `${called}()`;
}
