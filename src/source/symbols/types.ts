import { importedLink } from '../syntax/linkage.js';
import type { Statement } from '../syntax/summary.js';
import { linkTerm, type TermScope } from './scope.js';
import { UNKNOWN, type Term } from './terms.js';
import type { Units } from './units.js';

/** Binds the names that exist only as types. A value of the same name is bound later, and wins. */
export function bindTypes(body: readonly Statement[], scope: TermScope): void {
  for (const node of body) {
    if (node.kind === 'declare' && node.target.kind === 'name') scope.bind(node.target.name, node.target.name);
    for (const binding of node.kind === 'import' ? node.bindings : [])
      scope.bind(binding.local, linkTerm(importedLink((node as { from: string }).from, binding)), { isType: true });
  }
}

/** Makes units of interfaces and aliases. */
export function declareTypes(units: Units, body: readonly Statement[], scope: TermScope): void {
  for (const node of body) {
    if (node.kind !== 'declare' || node.target.kind !== 'name') continue;
    const head = { kind: 'type' as const, name: node.target.name };
    if (node.value?.kind !== 'class') {
      units.add({ ...head, type: scope.heldBy(node) }, node, null);
      continue;
    }
    const members = node.value.members.filter((member) => member.kind !== 'statements');
    const fields = members.flatMap((member): [string, Term][] => {
      const type = member.kind === 'field' ? scope.heldBy(member) : UNKNOWN;
      return type === UNKNOWN ? [] : [[member.name, type]];
    });
    const required = members.filter((member) => !('optional' in member)).map(({ name }) => name);
    units.add({ ...head, bases: node.value.bases.map((base) => scope.termOf(base)), required, fields }, node, null);
  }
}
