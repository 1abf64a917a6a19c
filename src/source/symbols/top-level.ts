import type { Expression, Statement } from '../syntax/summary.js';
import { isScriptGuard, type Declaration } from './members.js';
import { COMMON_JS, type Outline } from './model.js';
import { bindingsOf, blocksOf, flatten, importedTerm, lastName, type Scope } from './scope.js';
import { extend, moduleTerm } from './terms.js';

/** What a module offers to others. `scope` has its names bound. */
export function exportsOf(body: readonly Statement[], scope: Scope): Pick<Outline, 'exports' | 'stars'> {
  const exports: Outline['exports'] = [];
  const stars: string[] = [];
  for (const node of scope.python ? flatten(body) : body) {
    if (node.kind === 'import' && scope.python) {
      if (node.star) stars.push(node.from);
      for (const binding of node.bindings) exports.push([binding.local, importedTerm(node.from, binding)]);
    } else if (node.kind === 'export') {
      if (node.from !== undefined && node.star) stars.push(node.from);
      const module = node.from === undefined ? undefined : moduleTerm(node.from);
      for (const { local, exported } of node.names) {
        exports.push([
          exported,
          module === undefined ? scope.lookUp(local) : local === '*' ? module : extend(module, local),
        ]);
      }
    } else if (node.kind === 'declare' && !scope.python) {
      for (const [name] of bindingsOf(node.target)) {
        if (node.exported || name === COMMON_JS) exports.push([name, scope.lookUp(name)]);
        else if (name.startsWith(`${COMMON_JS}.`)) exports.push([name.slice(COMMON_JS.length + 1), scope.lookUp(name)]);
      }
    }
  }
  return { exports, stars };
}

/** A body's declarations. Python's may stand in branches, whose tests are then part of them. */
export function declarationsIn(
  body: readonly Statement[],
  python: boolean,
  guards: Expression[],
): { node: Declaration; guards: Expression[] }[] {
  return body.flatMap((node) => {
    if (node.kind === 'declare') return [{ node, guards }];
    if (!python || !['if', 'try', 'block'].includes(node.kind) || isScriptGuard(node)) return [];
    return blocksOf(node).flatMap((inner, side) =>
      declarationsIn(
        inner,
        python,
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
