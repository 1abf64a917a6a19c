import type { OpenAPIV3_1 } from 'openapi-types';
import type { Tree } from '../repo/tree.js';
import { entriesOf, isRecord, itemsOf, unique } from '../support/collections.js';
import { loadDocument, type ApiDocument, type Node, type Written } from './document.js';
import { endpointsOf, operationsAt, type Address, type Endpoint } from './endpoints.js';
import { entryFor, mediaTypeOf } from './media-types.js';
import type { Schema } from './schema/model.js';
import { SchemaReader } from './schema/reader.js';

/** What an OpenAPI document promises, with its spelling taken out. */
export interface Contract {
  operations: Operation[];
  /** The requests that the server sends by itself, by method and name. */
  webhooks?: Map<string, Operation>;
  /** Of the document's text. */
  sha256: string;
}

export interface Operation extends Address {
  /** `writtenPath`, in which `:name` stays text unless a parameter of that name is described. */
  literalPath: string;
  deprecated: boolean;
  /** By what identifies them on the wire: a path parameter's position, a header's name in lower case. */
  parameters: Map<string, OperationParameter>;
  body?: { required: boolean; content: Content };
  /** By `200`, `4XX` or `default`. */
  responses: Map<string, Response>;
  /** A client meets any one of them. An empty one needs no credentials. */
  security: Requirement[];
  /** The ways to get an OAuth token for it. */
  flows: string[];
  /** The requests that the server sends in return, by method and URL expression. */
  callbacks: Map<string, Operation>;
}

export interface OperationParameter {
  name: string;
  /** `query`, `header`, `path` or `cookie`. */
  location: string;
  required: boolean;
  deprecated: boolean;
  /** How a list or an object is written, with the defaults filled in. */
  style: string;
  schema: Schema;
}

/** By media type, as `mediaTypeOf` spells it. */
export type Content = Map<string, Schema>;

export interface Response {
  content: Content;
  /** By name in lower case. */
  headers: Map<string, OperationParameter>;
  placeholder: boolean;
}

/** The scopes needed, by how the credential is sent. What the document calls a scheme does not matter. */
export type Requirement = Map<string, string[]>;

/** The specification says that these are described elsewhere, and ignored as parameters. */
const IGNORED_HEADERS = /^(accept|authorization|content-type)$/i;

/** Reads the OpenAPI document `file` of a tree. `name` is how messages call it. */
export async function loadContract(tree: Pick<Tree, 'bytes'>, file: string, name = file): Promise<Contract> {
  const document = await loadDocument(tree, file, name);
  const reader = new OperationReader(document);
  return {
    operations: endpointsOf(document).map((endpoint) => reader.read(endpoint)),
    webhooks: reader.outgoing(entriesOf(document.root.webhooks)),
    sha256: document.sha256,
  };
}

class OperationReader {
  private readonly schemas: SchemaReader;

  constructor(private readonly document: ApiDocument) {
    this.schemas = new SchemaReader(document);
  }

  /** Path items that describe what the server sends. */
  outgoing(items: readonly [string, unknown][]): Map<string, Operation> {
    const endpoints = items.flatMap(([key, item]) =>
      key.startsWith('x-') ? [] : operationsAt(this.document, key, item),
    );
    return new Map(endpoints.map((endpoint) => [`${endpoint.method} ${endpoint.key}`, this.read(endpoint, true)]));
  }

  read(endpoint: Endpoint, isOutgoing = false): Operation {
    const { method, path, writtenPath, basePaths, node } = endpoint;
    const body: Written<OpenAPIV3_1.RequestBodyObject> | undefined = node.requestBody
      ? this.document.resolve(node.requestBody)
      : undefined;
    const responses = entriesOf(node.responses).filter(([status]) => !status.startsWith('x-'));
    const security = itemsOf(node.security ?? (isOutgoing ? [] : this.document.root.security));
    const callbacks = isOutgoing
      ? []
      : entriesOf(node.callbacks).flatMap(([, each]) => entriesOf(this.document.resolve(each)));
    const parameters = this.parameters(endpoint);
    return {
      ...{ method, path, writtenPath, basePaths },
      deprecated: node.deprecated === true,
      literalPath: literalPathOf(endpoint, parameters),
      parameters,
      body: body && { required: body.required === true, content: this.content(body.content) },
      responses: new Map(responses.map(([status, response]) => [status.replace(/xx$/, 'XX'), this.response(response)])),
      security: (security.length > 0 ? security : [{}]).map((requirement) => this.requirement(requirement)),
      flows: unique(
        security.flatMap(entriesOf).flatMap(([name]) => entriesOf(this.scheme(name).flows).map(([flow]) => flow)),
      ).filter((flow) => !flow.startsWith('x-')),
      callbacks: this.outgoing(callbacks),
    };
  }

  private parameters({ node, pathItem, writtenPath }: Endpoint): Map<string, OperationParameter> {
    const inPath = [...writtenPath.matchAll(/\{([^}:]*)[^}]*\}/g)].map(([, name]) => name);
    const parameters = new Map<string, OperationParameter>();
    for (const written of [...itemsOf(pathItem.parameters), ...itemsOf(node.parameters)]) {
      const parameter = this.parameter(this.document.resolve(written));
      const { name, location } = parameter;
      if (location === 'path') {
        // One that the path does not spell is a slip in its name, and is still compared.
        parameters.set(`path ${inPath.includes(name) ? inPath.indexOf(name) : name}`, { ...parameter, required: true });
      } else if (location === 'querystring') parameters.set(location, parameter);
      else if (location !== 'header') parameters.set(`${location} ${name}`, parameter);
      else if (!IGNORED_HEADERS.test(name)) parameters.set(`header ${name.toLowerCase()}`, parameter);
    }
    return parameters;
  }

  private parameter(node: Written<OpenAPIV3_1.ParameterObject>): OperationParameter {
    const location = String(node.in);
    const [encoded] = this.content(node.content);
    const style = typeof node.style === 'string' ? node.style : /^(query|cookie)$/.test(location) ? 'form' : 'simple';
    const exploded = style !== 'deepObject' && (node.explode ?? style === 'form') === true;
    return {
      name: String(node.name),
      location,
      required: node.required === true,
      deprecated: node.deprecated === true,
      style: encoded?.[0] ?? (exploded ? `${style}, exploded` : style),
      schema: encoded?.[1] ?? this.schemas.read(node.schema),
    };
  }

  private response(written: unknown): Response {
    const node = this.document.resolve(written);
    const { content, headers }: Written<OpenAPIV3_1.ResponseObject> = node;
    const described = entriesOf(headers).filter(([name]) => !IGNORED_HEADERS.test(name));
    const header = (name: string, value: unknown): OperationParameter =>
      this.parameter({ ...this.document.resolve(value), name, in: 'header' });
    return {
      content: this.content(content),
      headers: new Map(described.map(([name, value]) => [name.toLowerCase(), header(name, value)])),
      placeholder: isPlaceholder(node),
    };
  }

  private content(written: unknown): Content {
    return new Map(
      entriesOf(written).map(([type, media]) => [
        mediaTypeOf(type),
        this.schemas.read(schemaOfMedia(this.document.resolve(media))),
      ]),
    );
  }

  private requirement(written: unknown): Requirement {
    return new Map(
      entriesOf(written).map(([name, scopes]) => [
        credentialOf(this.scheme(name)) ?? name,
        unique(itemsOf(scopes).map(String)).sort(),
      ]),
    );
  }

  private scheme(name: string): Node {
    const { components } = this.document.root;
    return this.document.resolve(new Map(entriesOf(isRecord(components) && components.securitySchemes)).get(name));
  }
}

function literalPathOf({ key, writtenPath }: Endpoint, parameters: Operation['parameters']): string {
  const described = [...parameters.values()].filter(({ location }) => location === 'path').map(({ name }) => name);
  return writtenPath.replace(/\/\{(\w+)\}/g, (parameter, name: string) =>
    key.includes(parameter) || !key.includes(`/:${name}`) || described.includes(name) ? parameter : `/:${name}`,
  );
}

/** 3.2 describes a stream by its items. */
function schemaOfMedia({ schema, itemSchema }: Node): unknown {
  return itemSchema === undefined ? schema : { type: 'array', items: itemSchema, allOf: [schema ?? {}] };
}

function credentialOf(scheme: Partial<OpenAPIV3_1.SecuritySchemeObject>): string | undefined {
  switch (scheme.type) {
    case 'apiKey':
      return apiKeyIn(String(scheme.in), String(scheme.name));
    case 'http':
      return `HTTP ${String(scheme.scheme).toLowerCase()}`;
    default:
      return scheme.type;
  }
}

/** The entry that describes a status: its own, its class's, or the default. */
export function responseFor({ responses }: Operation, status: string): Response | undefined {
  return responses.get(status) ?? responses.get(`${status[0]}XX`) ?? responses.get('default');
}

/** The entry that describes a media type, which may be a range such as `image/*`. */
export function schemaFor(content: Content, type: string): Schema | undefined {
  return entryFor(content, type);
}

/** How a Requirement names an API key. */
export function apiKeyIn(location: string, name: string): string {
  return `API key in ${location} ${location === 'header' ? name.toLowerCase() : name}`;
}

/** What @fastify/swagger writes for a route with no response schema, whatever the route answers. */
export function isPlaceholder({ content, description }: Node): boolean {
  return content === undefined && description === 'Default Response';
}
