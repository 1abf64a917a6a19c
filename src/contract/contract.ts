import type { OpenAPIV3_1 } from 'openapi-types';
import type { Tree } from '../repo/tree.js';
import { entriesOf, isRecord, itemsOf, unique } from '../support/collections.js';
import { loadDocument, type ApiDocument, type Written } from './document.js';
import { endpointsOf, type Address, type Endpoint } from './endpoints.js';
import type { Schema } from './schema/model.js';
import { SchemaReader } from './schema/reader.js';

/** What an OpenAPI document promises, with its spelling taken out. */
export interface Contract {
  operations: Operation[];
  /** Of the document's text. */
  sha256: string;
}

export interface Operation extends Address {
  deprecated: boolean;
  /** By what identifies them on the wire: a path parameter's position, a header's name in lower case. */
  parameters: Map<string, OperationParameter>;
  body?: { required: boolean; content: Content };
  /** By `200`, `4XX` or `default`. */
  responses: Map<string, Response>;
  /** A client meets any one of them. An empty one needs no credentials. */
  security: Requirement[];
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

/** By media type, in lower case and without parameters. */
export type Content = Map<string, Schema>;

export interface Response {
  content: Content;
  /** By name in lower case. */
  headers: Map<string, OperationParameter>;
  /** What @fastify/swagger writes for a route with no response schema, whatever the route answers. */
  placeholder: boolean;
}

/** The scopes needed, by how the credential is sent. What the document calls a scheme does not matter. */
export type Requirement = Map<string, string[]>;

/** The specification says that these are described elsewhere, and ignored as parameters. */
const IGNORED_HEADERS = /^(accept|content-type)$/i;

/** Reads the OpenAPI document `file` of a tree. `name` is how messages call it. */
export async function loadContract(tree: Pick<Tree, 'bytes'>, file: string, name = file): Promise<Contract> {
  const document = await loadDocument(tree, file, name);
  const reader = new OperationReader(document);
  return { operations: endpointsOf(document).map((endpoint) => reader.read(endpoint)), sha256: document.sha256 };
}

class OperationReader {
  private readonly schemas: SchemaReader;

  constructor(private readonly document: ApiDocument) {
    this.schemas = new SchemaReader(document);
  }

  read(endpoint: Endpoint): Operation {
    const { method, path, writtenPath, basePaths, node } = endpoint;
    const body: Written<OpenAPIV3_1.RequestBodyObject> | undefined = node.requestBody
      ? this.document.resolve(node.requestBody)
      : undefined;
    const responses = entriesOf(node.responses).filter(([status]) => !status.startsWith('x-'));
    const security = itemsOf(node.security ?? this.document.root.security);
    return {
      ...{ method, path, writtenPath, basePaths },
      deprecated: node.deprecated === true,
      parameters: this.parameters(endpoint),
      body: body && { required: body.required === true, content: this.content(body.content) },
      responses: new Map(responses.map(([status, response]) => [status.replace(/xx$/, 'XX'), this.response(response)])),
      security: (security.length > 0 ? security : [{}]).map((requirement) => this.requirement(requirement)),
    };
  }

  private parameters({ node, pathItem, writtenPath }: Endpoint): Map<string, OperationParameter> {
    const inPath = [...writtenPath.matchAll(/\{([^}:]*)[^}]*\}/g)].map(([, name]) => name);
    const parameters = new Map<string, OperationParameter>();
    for (const written of [...itemsOf(pathItem.parameters), ...itemsOf(node.parameters)]) {
      const parameter = this.parameter(this.document.resolve(written));
      const { name, location } = parameter;
      if (location === 'path') {
        if (inPath.includes(name)) parameters.set(`path ${inPath.indexOf(name)}`, { ...parameter, required: true });
      } else if (location !== 'header') parameters.set(`${location} ${name}`, parameter);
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
    const { content, headers, description }: Written<OpenAPIV3_1.ResponseObject> = this.document.resolve(written);
    const described = entriesOf(headers).filter(([name]) => !IGNORED_HEADERS.test(name));
    const header = (name: string, value: unknown): OperationParameter =>
      this.parameter({ ...this.document.resolve(value), name, in: 'header' });
    return {
      content: this.content(content),
      headers: new Map(described.map(([name, value]) => [name.toLowerCase(), header(name, value)])),
      placeholder: content === undefined && description === 'Default Response',
    };
  }

  private content(written: unknown): Content {
    return new Map(
      entriesOf(written).map(([type, media]) => [
        type.replace(/;.*/s, '').trim().toLowerCase(),
        this.schemas.read(this.document.resolve(media).schema),
      ]),
    );
  }

  private requirement(written: unknown): Requirement {
    const { components } = this.document.root;
    const schemes = new Map(entriesOf(isRecord(components) && components.securitySchemes));
    return new Map(
      entriesOf(written).map(([name, scopes]) => [
        credentialOf(this.document.resolve(schemes.get(name))) ?? name,
        unique(itemsOf(scopes).map(String)).sort(),
      ]),
    );
  }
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
  return content.get(type) ?? content.get(type.replace(/\/.*/, '/*')) ?? content.get('*/*');
}

/** How a Requirement names an API key. */
export function apiKeyIn(location: string, name: string): string {
  return `API key in ${location} ${location === 'header' ? name.toLowerCase() : name}`;
}
