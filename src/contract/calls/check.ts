// Holds a recipe's call against the operation that it reaches.
import type { RouteCall } from '../../recipes/model.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import type { Tree } from '../../repo/tree.js';
import { formatRoute, type Route } from '../../routes/route.js';
import type { Span } from '../../support/position.js';
import { nearest } from '../../support/suggest.js';
import { listSome } from '../compare/change.js';
import {
  apiKeyIn,
  loadContract,
  responseFor,
  schemaFor,
  type Content,
  type Operation,
  type Response,
} from '../contract.js';
import { isJsonType } from '../media-types.js';
import { finder, keysOfOperation, operationKey } from '../pairing.js';
import type { Schema } from '../schema/model.js';
import { bodyFaults } from './body.js';
import { absentField } from './fields.js';

export interface Contradiction {
  span: Span;
  message: string;
  help: string;
}

const MEND_EITHER = 'mend the recipe, or the document';

/** For each call, in order, what the document `file` has against it. `route` is the route that it reaches. */
export async function checkRequests(
  tree: Tree,
  file: string,
  requests: readonly { call: RouteCall; route: Route }[],
): Promise<Contradiction[][]> {
  const documented = finder((await loadContract(tree, file)).operations, keysOfOperation);
  return requests.map(({ call, route }) => {
    const keys = [operationKey(route)];
    const operation = documented.exact(keys) ?? documented.loose(keys);
    return operation ? contradictions(call, operation) : [];
  });
}

function contradictions(call: RouteCall, operation: Operation): Contradiction[] {
  const { expects } = call;
  if (!expects || expects.some((status) => status.includes(UNKNOWN_PART))) return [];
  const mayBeWrongOnPurpose = expects.some((status) => /^[45]/.test(status));
  return [
    ...(mayBeWrongOnPurpose ? [] : [...inQuery(call, operation), ...inBody(call, operation)]),
    ...inStatus(call, expects, operation),
    ...inFields(call, expects, operation),
  ];
}

function helpFor(suggestion: string | undefined, known: readonly string[] = []): string {
  if (suggestion !== undefined) return `did you mean ${suggestion}?`;
  return known.length > 0 ? `the document has ${listSome(known)}` : MEND_EITHER;
}

function inQuery({ query, span, path }: RouteCall, operation: Operation): Contradiction[] {
  const parameters = [...operation.parameters.values()].filter(({ location }) => location === 'query');
  // An object's properties are sent under names of their own.
  const spread = parameters.flatMap(({ schema, style }) =>
    style === 'form, exploded' ? schema.variants.flatMap(({ object }) => object ?? []) : [],
  );
  // An operation that lists none may just not be described.
  if (
    parameters.length === 0 ||
    spread.some(({ open }) => open) ||
    query.some(({ name }) => name.includes(UNKNOWN_PART))
  )
    return [];

  const route = formatRoute(operation);
  const names = [...parameters.map(({ name }) => name), ...spread.flatMap(({ properties }) => [...properties.keys()])];
  const isFor = (given: string, name: string): boolean =>
    given === name || given.replace(/%5B/i, '[').startsWith(`${name}[`);
  const isCredential = (name: string): boolean =>
    operation.security.some((requirement) => requirement.has(apiKeyIn('query', name)));
  const unknown = query
    .filter((given) => !names.some((name) => isFor(given.name, name)) && !isCredential(given.name))
    .map(({ name, span }) => ({
      span,
      message: `${route} has no query parameter ${name}`,
      help: helpFor(nearest(name, names), names),
    }));
  // A variable at the end of the path may hold a query string.
  if (unknown.length > 0 || spread.length > 0 || path.endsWith(UNKNOWN_PART)) return unknown;
  return parameters
    .filter(({ name, required }) => required && !query.some((given) => isFor(given.name, name)))
    .map(({ name }) => ({ span, message: `${route} requires the query parameter ${name}`, help: MEND_EITHER }));
}

function inBody({ body }: RouteCall, operation: Operation): Contradiction[] {
  const schema = operation.body && jsonSchemaOf(operation.body.content);
  if (!body || !schema) return [];
  return bodyFaults(body.text, schema).map(({ message, suggestion }) => ({
    span: body.span,
    message: `the body for ${formatRoute(operation)} ${message}`,
    help: helpFor(suggestion),
  }));
}

/** Only successes: few documents list every error or redirect that middleware can send. */
function inStatus({ span }: RouteCall, expects: readonly string[], operation: Operation): Contradiction[] {
  const successes = [...operation.responses].filter(
    ([status, { placeholder }]) => /^[23]/.test(status) && !(placeholder && status === '200'),
  );
  const isListed = (expected: string): boolean => successes.some(([status]) => overlap(status, expected));
  if (
    successes.length === 0 ||
    expects.length === 0 ||
    expects.some((status) => !status.startsWith('2') || isListed(status))
  )
    return [];
  const message = `the recipe expects ${expects.join(' or ')} from ${formatRoute(operation)}, and the document has ${successes.map(([status]) => status).join(' or ')}`;
  return [{ span, message, help: MEND_EITHER }];
}

function inFields({ fields }: RouteCall, expects: readonly string[], operation: Operation): Contradiction[] {
  const schemas = expectedResponses(expects, operation).map((response) => response && jsonSchemaOf(response.content));
  if (schemas.length === 0 || !schemas.every((schema) => schema !== undefined)) return [];
  return fields.flatMap(({ path, operator, span }) => {
    const absent = absentField(path, schemas);
    // To check that a secret is missing is sound. To check it of a near miss is a slip.
    if (!absent || (operator === 'missing' && absent.suggestion === undefined)) return [];
    const consequence = /^(missing|ne|not-contains)$/.test(operator ?? '') ? `, so \`${operator}\` always passes` : '';
    const message = `the answer of ${formatRoute(operation)} has no field ${path}${consequence}`;
    return [{ span, message, help: helpFor(absent.suggestion, absent.known) }];
  });
}

/** Undefined stands for an expected answer that the document does not describe. */
function expectedResponses(expects: readonly string[], operation: Operation): (Response | undefined)[] {
  return (expects.length > 0 ? expects : ['2xx']).flatMap((expected) => {
    if (/^\d+$/.test(expected)) return [responseFor(operation, expected)];
    const listed = [...operation.responses]
      .filter(([status]) => overlap(status, expected))
      .map(([, response]) => response);
    return expected.startsWith('2') && listed.length > 0 ? listed : [undefined];
  });
}

function overlap(a: string, b: string): boolean {
  return a === b || (a[0] === b[0] && [a, b].some((status) => /xx$/i.test(status)));
}

function jsonSchemaOf(content: Content): Schema | undefined {
  return schemaFor(content, 'application/json') ?? [...content].find(([type]) => isJsonType(type))?.[1];
}
