// What a handler's signature says about its request, as in FastAPI, and what its body reads of `request`, as in Flask.
import type { ServedRoute } from '../../../../routes/table.js';
import {
  objectOf,
  successNamed,
  type Fields,
  type RequestReader,
  type RequestShape,
  type Shape,
} from '../../../syntax/request-shape.js';
import type { Call, Expression, FunctionExpression, Parameter, Spread } from '../../../syntax/summary.js';
import { findAll, flatten, lastName } from '../../../syntax/walk.js';
import { Annotations, keywordsOf, literalIn } from './annotations.js';
import { Definitions, type Placed } from './definitions.js';

type Part = 'json' | 'form' | 'files' | 'query';

/** The members of `request` in Flask, Django and Starlette. */
const PARTS = new Map<string | undefined, Part>([
  ...['json', 'get_json', 'data', 'body'].map((name) => [name, 'json'] as const),
  ...['form', 'POST'].map((name) => [name, 'form'] as const),
  ...['files', 'FILES'].map((name) => [name, 'files'] as const),
  ...['args', 'GET', 'query_params'].map((name) => [name, 'query'] as const),
]);
const PASSWORD_FORM = /^OAuth2PasswordRequestForm/;

export const readRequests: RequestReader = (sources, routes) => {
  const definitions = new Definitions(sources);
  const annotations = new Annotations(definitions);
  return routes.map((route) => {
    if (!route.handler) return {};
    const { file, line, endLine } = route.handler;
    const node = findAll(sources.summary(file)?.body, 'function').find(
      (one) => one.line === line && one.endLine === endLine,
    );
    return node ? new Reading(definitions, annotations, route).read({ file, node }) : {};
  });
};

class Reading {
  private readonly parts: Record<Part | 'params', Fields> = { json: {}, form: {}, files: {}, query: {}, params: {} };
  /** The parameters that are the body. A single one is all of it, unless it is embedded. */
  private readonly bodies: Fields = {};
  private isEmbedded = false;
  private readonly dependencies = new Set<FunctionExpression>();

  constructor(
    private readonly definitions: Definitions,
    private readonly annotations: Annotations,
    private readonly route: ServedRoute,
  ) {}

  read(handler: Placed<FunctionExpression>): RequestShape {
    this.signature(handler);
    this.uses(handler.node);
    const { json, form, files, query, params } = this.parts;
    const [only, ...others] = Object.values(this.bodies);
    const formFields = Object.entries({ ...form, ...files });
    const fields = formFields.length > 0 ? formFields : Object.entries({ ...json, ...this.bodies });
    const isWhole = only && others.length === 0 && !this.isEmbedded && formFields.length === 0;
    const body = isWhole ? only : fields.length > 0 ? objectOf(fields) : undefined;
    return { body, isForm: formFields.length > 0, query, params, status: statusOf(handler.node) };
  }

  private signature({ file, node }: Placed<FunctionExpression>): void {
    if (this.dependencies.has(node)) return;
    this.dependencies.add(node);
    for (const parameter of node.parameters) this.parameter(file, parameter);
  }

  private parameter(file: string, { target, type, default: value }: Parameter): void {
    if (target.kind !== 'name' || !type) return;
    const { shape, markers, alias: name = target.name } = this.annotations.declared(file, type, value);
    const marked = (...names: string[]): Placed<Call> | undefined =>
      markers.find(({ node }) => names.includes(lastName(node) ?? ''));
    const dependency = marked('Depends', 'Security');
    const spread: Fields = shape.fields ?? { [name]: shape };
    if (findAll(type, 'name').some((node) => PASSWORD_FORM.test(node.name))) {
      Object.assign(this.parts.form, { username: {}, password: {} });
    } else if (dependency) this.dependency(dependency);
    else if (marked('Header', 'Cookie')) return;
    else if (marked('Path') || new RegExp(`\\{${name.replace(/\W/g, '.')}[:}]`).test(this.route.path))
      this.parts.params[name] = shape;
    else if (marked('File') || (shape.items ?? shape).type === 'file') this.parts.files[name] = { type: 'file' };
    else if (marked('Form')) Object.assign(this.parts.form, spread);
    else if (marked('Query')) Object.assign(this.parts.query, spread);
    else if (marked('Body') || isStructured(shape)) {
      this.bodies[name] = shape;
      this.isEmbedded ||= markers.some(({ node }) => literalIn(new Map(keywordsOf(node)).get('embed')) === true);
    } else if (shape.type ?? shape.values) this.parts.query[name] = shape;
  }

  /** Its parameters are the route's too. */
  private dependency({
    file,
    node: {
      args: [first],
    },
  }: Placed<Call>): void {
    const found = first && first.kind !== 'spread' ? this.definitions.valueOf({ file, node: first }) : undefined;
    if (found?.node.kind === 'function') this.signature({ file: found.file, node: found.node });
  }

  /** `request.json['name']`, `data.get('name')`, `'name' not in data`. */
  private uses({ body }: FunctionExpression): void {
    const variables = new Map<string, Part | undefined>();
    const partOf = (node: Expression | Spread | undefined): Part | undefined => {
      if (node?.kind === 'name') return variables.get(node.name);
      if (node?.kind === 'unary') return partOf(node.value);
      if (node?.kind === 'binary') return partOf(node.left);
      if (node?.kind === 'call') return partOf(lastName(node) === 'loads' ? node.args[0] : node.callee);
      return node?.kind === 'member' && lastName(node.object) === 'request' ? PARTS.get(node.name) : undefined;
    };
    for (const statement of flatten(body)) {
      if (statement.kind === 'declare' && statement.target.kind === 'name')
        variables.set(statement.target.name, partOf(statement.value));
    }
    const note = (holder: Expression, key: Expression | Spread | undefined, isOptional: boolean): void => {
      const [part, name] = [partOf(holder), literalIn(key)];
      if (!part || typeof name !== 'string') return;
      this.parts[part][name] ??= part === 'files' ? { type: 'file' } : { optional: isOptional };
    };
    for (const { object, index } of findAll(body, 'index').reverse()) note(object, index, false);
    for (const { operator, left, right } of findAll(body, 'binary').reverse()) {
      if (/^(not )?in$/.test(operator)) note(right, left, operator === 'in');
    }
    for (const { callee, args } of findAll(body, 'call').reverse()) {
      // Without a default, a handler mostly goes on to refuse what is missing.
      if (callee.kind === 'member' && callee.name === 'get')
        note(callee.object, args[0], args.length > 1 || partOf(callee.object) === 'query');
    }
  }
}

/** A class without fields is no model: it is supplied by the framework. */
function isStructured({ type, fields }: Shape): boolean {
  return type === 'array' || (type === 'object' && (!fields || Object.keys(fields).length > 0));
}

/** `status_code=201` in a decorator, or `return body, 201`. */
function statusOf({ decorators = [], body }: FunctionExpression): number | undefined {
  const declared = findAll(decorators, 'call').map((call) => new Map(keywordsOf(call)).get('status_code'));
  const returned = flatten(body).map((one) =>
    one.kind === 'return' && one.value?.kind === 'list' ? one.value.items[1] : undefined,
  );
  return [...declared, ...returned]
    .map((node) => successNamed(String(node?.kind === 'member' ? node.name : literalIn(node))))
    .find(Boolean);
}
