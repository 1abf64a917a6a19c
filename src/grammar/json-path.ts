// RFC 9535, by json-p3.
import type { JSONPathQuery, JSONValue, jsonpath } from 'json-p3';
import { getOrCreate } from '../support/collections.js';
import { messageOf, UsageError } from '../support/errors.js';
import { library } from '../support/libraries.js';
import { compareNumbers, exactNumber, ExactNumber, isNumber } from './numbers.js';

const compiled = new Map<string, JSONPathQuery>();

/** `$schema` and `$ref` are ordinary keys. */
export function isJsonPath(field: string): boolean {
  return /^\$(?![A-Za-z_])/.test(field);
}

export function compileJsonPath(path: string): JSONPathQuery {
  return getOrCreate(compiled, path, () =>
    explained(path, () => {
      const query = library('json-p3').jsonpath.compile(path);
      compareExactly(query.segments);
      return query;
    }),
  );
}

export function matchesOf(value: unknown, path: string): unknown[] {
  return evaluate(compileJsonPath(path), value, path);
}

/**
 * One value for each item that the path ranges over, or undefined for a path that names a single place. In
 * `$.items[*].id`, an item without an `id` gives `undefined`, where the query itself would pass it over.
 */
export function valuePerItem(value: unknown, path: string): unknown[] | undefined {
  const { environment, segments } = compileJsonPath(path);
  const queryOf = (part: typeof segments): JSONPathQuery => new (library('json-p3').JSONPathQuery)(environment, part);
  const ranging = segments.findLastIndex((segment) => !queryOf([segment]).singularQuery()) + 1;
  if (ranging === 0) return undefined;
  const [items, rest] = [queryOf(segments.slice(0, ranging)), queryOf(segments.slice(ranging))];
  return evaluate(items, value, path).map((item) => evaluate(rest, item, path)[0]);
}

function evaluate(query: JSONPathQuery, value: unknown, path: string): unknown[] {
  return explained(path, () => query.query(value as JSONValue).values());
}

function explained<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new UsageError(
      `cannot read the JSONPath "${path}": ${messageOf(error)}`,
      `write it as in '$.items[0].id' or '$.items[?@.name == "rex"].id'`,
    );
  }
}

const ORDERS: Record<string, (order: number) => boolean> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** The library compares doubles, so `[?@.id == 9007199254740993]` would pick a neighbour too. */
function compareExactly(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  for (const [key, child] of Object.entries(node)) if (key !== 'environment') compareExactly(child);
  if (!(node instanceof library('json-p3').jsonpath.expressions.InfixExpression)) return;
  const accepts = ORDERS[node.operator];
  const approximate = node.evaluate.bind(node);
  if (!accepts) return;
  node.evaluate = (context): boolean => {
    const [left, right] = [operandOf(node.left, context), operandOf(node.right, context)];
    if (!(left instanceof ExactNumber || right instanceof ExactNumber)) return approximate(context);
    return accepts(isNumber(left) && isNumber(right) ? compareNumbers(left, right) : NaN);
  };
}

function operandOf(expression: jsonpath.expressions.FilterExpression, context: jsonpath.FilterContext): unknown {
  const { expressions, JSONPathNodeList } = library('json-p3').jsonpath;
  if (expression instanceof expressions.NumberLiteral) return exactNumber(expression.token.value);
  const value = expression.evaluate(context);
  return value instanceof JSONPathNodeList ? value.nodes[0]?.value : value;
}
