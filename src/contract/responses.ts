// Holds a response that a server really gave against its OpenAPI document.
import type { ErrorObject } from 'ajv/dist/2020.js';
import { RouteMatcher } from '../routes/match.js';
import { formatRoute, type Route } from '../routes/route.js';
import { entriesOf } from '../support/collections.js';
import { messageOf } from '../support/errors.js';
import { parseJson } from '../support/json.js';
import { isPlaceholder } from './contract.js';
import { type ApiDocument, type Node } from './document.js';
import { endpointsOf, type Endpoint } from './endpoints.js';
import { entryFor, isJsonType, mediaTypeOf } from './media-types.js';
import { finder, keysOfOperation, operationKey } from './pairing.js';
import { SchemaValidator } from './schema/json-schema.js';

export interface SeenResponse extends Route {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** Absent for a stream of events. */
  text?: string;
}

export interface Violation {
  /** The operation, as the document has it. */
  operation: string;
  /** `status`, `header etag`, `body.items.0.id`. */
  place: string;
  expected: string;
  actual: unknown;
}

type Objection = Omit<Violation, 'operation'>;

export class ResponseChecker {
  private readonly schemas: SchemaValidator;
  private readonly byPath: RouteMatcher<Route & { endpoint: Endpoint }>;
  private readonly byRoute: ReturnType<typeof finder<Endpoint>>;

  constructor(private readonly document: ApiDocument) {
    const endpoints = endpointsOf(document);
    this.schemas = new SchemaValidator(document);
    this.byRoute = finder(endpoints, keysOfOperation);
    this.byPath = new RouteMatcher(
      endpoints.flatMap((endpoint) =>
        [...endpoint.basePaths, ''].map((base) => ({
          method: endpoint.method,
          path: base + endpoint.writtenPath,
          endpoint,
        })),
      ),
    );
  }

  /** `served` is the route that answered, where it is known: an undocumented `/pets/mine` is not `/pets/{id}`. */
  check(response: SeenResponse, served?: Route): Violation | undefined {
    const keys =
      served && !/:path\}/.test(served.path) ? [operationKey({ ...served, method: response.method })] : undefined;
    const endpoint = keys
      ? (this.byRoute.exact(keys) ?? this.byRoute.loose(keys))
      : this.byPath.match(response.method, response.path)[0]?.endpoint;
    const objection = endpoint && this.objectionTo(response, endpoint);
    return objection && { operation: formatRoute(endpoint), ...objection };
  }

  private objectionTo(response: SeenResponse, { node }: Endpoint): Objection | undefined {
    const responses = new Map(
      entriesOf(node.responses).map(([key, each]) => [key.toUpperCase(), this.document.resolve(each)]),
    );
    const status = String(response.status);
    const described = responses.get(status) ?? responses.get(`${status[0]}XX`) ?? responses.get('DEFAULT');
    if (described) return this.inHeaders(response, described) ?? this.inBody(response, described);
    // Only successes: few documents list every error or redirect that middleware can send.
    const successes = [...responses].filter(([key, each]) => key.startsWith('2') && !isPlaceholder(each));
    if (!status.startsWith('2') || successes.length === 0) return undefined;
    return { place: 'status', expected: successes.map(([key]) => key).join(' or '), actual: response.status };
  }

  private inHeaders({ headers }: SeenResponse, described: Node): Objection | undefined {
    for (const [name, written] of entriesOf(described.headers)) {
      const { required, schema } = this.document.resolve(written);
      const [place, sent] = [`header ${name}`, headers[name.toLowerCase()]];
      if (sent === undefined && required === true) return { place, expected: 'is required', actual: undefined };
      if (typeof sent !== 'string' || /^(array|object)$/.test(String(this.document.resolve(schema).type))) continue;
      // A header is text, which may spell a number or a boolean.
      const objection = this.inValue(place, schema, sent);
      if (objection && this.inValue(place, schema, parseJson(sent))) return objection;
    }
    return undefined;
  }

  private inBody({ method, status, headers, text }: SeenResponse, described: Node): Objection | undefined {
    const content = new Map(
      entriesOf(described.content).map(([type, media]) => [
        mediaTypeOf(type),
        this.document.resolve(media).schema ?? {},
      ]),
    );
    // Generators write an empty schema where they know nothing of the answer, not even that it is JSON.
    const saysNothing = [...content.values()].every((schema) => entriesOf(schema).length === 0);
    if (saysNothing || method === 'HEAD' || status === 204 || status === 304) return undefined;
    const type = mediaTypeOf(String(headers['content-type'] ?? ''));
    const schema = entryFor(content, type);
    if (!schema)
      return {
        place: 'header content-type',
        expected: [...content.keys()].join(' or '),
        actual: headers['content-type'],
      };
    if (!isJsonType(type) || text === undefined) return undefined;
    const body = parseJson(text);
    return body === undefined
      ? { place: 'body', expected: 'is JSON', actual: text }
      : this.inValue('body', schema, body);
  }

  private inValue(root: string, schema: unknown, value: unknown): Objection | undefined {
    try {
      const error = this.schemas.firstError(schema, value);
      return error && objectionOf(root, error);
    } catch (error) {
      return { place: root, expected: 'has a schema that can be checked', actual: messageOf(error) };
    }
  }
}

function objectionOf(root: string, { instancePath, message = 'is not valid', params, data }: ErrorObject): Objection {
  const { missingProperty, additionalProperty, allowedValues } = params as {
    missingProperty?: string;
    additionalProperty?: string;
    allowedValues?: unknown[];
  };
  const place = root + instancePath.replaceAll('/', '.');
  if (missingProperty !== undefined)
    return { place: `${place}.${missingProperty}`, expected: 'is required', actual: undefined };
  if (additionalProperty !== undefined)
    return {
      place: `${place}.${additionalProperty}`,
      expected: 'is not allowed',
      actual: (data as Node)[additionalProperty],
    };
  return { place, expected: allowedValues ? `must be one of ${JSON.stringify(allowedValues)}` : message, actual: data };
}
