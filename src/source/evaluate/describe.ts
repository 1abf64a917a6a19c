import type { Expression } from '../syntax/summary.js';

/** The text of a name, a member chain or a call with literal arguments: `config.get('base')`. Undefined for the rest. */
export function describe(expression: Expression): string | undefined {
  switch (expression.kind) {
    case 'name':
      return expression.name;
    case 'literal':
      return typeof expression.value === 'string' ? `'${expression.value}'` : String(expression.value);
    case 'member': {
      const object = describe(expression.object);
      return object && `${object}.${expression.name}`;
    }
    case 'index': {
      const [object, index] = [describe(expression.object), describe(expression.index)];
      return object && index && `${object}[${index}]`;
    }
    case 'call': {
      const callee = describe(expression.callee);
      const args = expression.args.map((arg) => (arg.kind === 'spread' ? undefined : describe(arg)));
      return callee && `${callee}(${args.includes(undefined) ? '...' : args.join(', ')})`;
    }
    default:
      return undefined;
  }
}
