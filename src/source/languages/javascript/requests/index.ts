// What a route's registration and handler say about its request.
import type { ts as TypeScript } from 'ts-morph';
import type { CodeRange, ServedRoute } from '../../../../routes/table.js';
import { unique } from '../../../../support/collections.js';
import {
  hasFields,
  objectOf,
  successNamed,
  type Fields,
  type RequestReader,
  type RequestShape,
  type Shape,
} from '../../../syntax/request-shape.js';
import { linesOf, ts } from '../parser/compiler.js';
import { decoratorsOf, lastNameOf, Program, unwrap, wrappedBy, type Node } from './program.js';
import { merged, SchemaValues } from './schemas.js';
import { SchemaTypes } from './types.js';

type Part = 'body' | 'query' | 'params';

/** What frameworks and validators call the parts of a request, in lower case. */
const PARTS = new Map<string, Part>([
  ...['body', 'json', 'form'].map((word) => [word, 'body'] as const),
  ...['query', 'querystring', 'queries'].map((word) => [word, 'query'] as const),
  ...['params', 'param'].map((word) => [word, 'params'] as const),
]);
const REQUEST = /\b(req|request|ctx)\b/;

export const readRequests: RequestReader = (sources, routes) => {
  const rangesOf = ({ registrations, handler }: ServedRoute): CodeRange[] => registrations.concat(handler ?? []);
  const program = new Program(sources, unique(routes.flatMap(rangesOf).map(({ file }) => file)));
  const values = new SchemaValues(program);
  const types = new SchemaTypes(program, values);
  return routes.map((route) => {
    const reading = new Reading(program, values, types, route);
    for (const range of rangesOf(route)) {
      const file = program.file(range.file);
      for (const node of file ? nodesIn(file, range) : []) reading.visit(node, false);
    }
    return reading.result();
  });
};

/** The largest nodes that lie within the range. */
function nodesIn(parent: Node, range: CodeRange): Node[] {
  const nodes: Node[] = [];
  ts.forEachChild(parent, (child) => {
    const { line, endLine } = linesOf(child, child.getSourceFile());
    if (line >= range.line && endLine <= range.endLine) nodes.push(child);
    else if (line <= range.endLine && endLine >= range.line) nodes.push(...nodesIn(child, range));
  });
  return nodes;
}

class Reading {
  /** By a schema or a type. */
  private readonly declared: Partial<Record<Part, Shape>> = {};
  /** The names that the handler reads, for where nothing is declared. */
  private readonly used: Record<Part, Fields> = { body: {}, query: {}, params: {} };
  private readonly visited = new Set<Node>();
  private upload?: string;
  private isForm = false;
  private status?: number;

  constructor(
    private readonly program: Program,
    private readonly values: SchemaValues,
    private readonly types: SchemaTypes,
    private readonly route: ServedRoute,
  ) {}

  result(): RequestShape {
    const { declared, used, upload, status } = this;
    const read = objectOf(Object.entries(used.body));
    const known = hasFields(read) && !hasFields(declared.body) && !declared.body?.items ? read : declared.body;
    return {
      body: upload === undefined ? known : merged([known, objectOf([[upload, { type: 'file' }]])]),
      isForm: this.isForm || upload !== undefined,
      query: { ...used.query, ...declared.query?.fields },
      params: declared.params?.fields,
      status,
    };
  }

  visit(node: Node, inFunction: boolean): void {
    if (this.visited.has(node)) return;
    this.visited.add(node);
    if (ts.isCallExpression(node)) this.call(node, inFunction);
    else if (ts.isParameter(node)) this.parameter(node);
    else if (ts.isMethodDeclaration(node)) this.method(node);
    else if (ts.isPropertySignature(node) && node.type)
      this.declare(partNamed(node.name.getText()), this.types.read(node.type));
    else if (ts.isObjectLiteralExpression(node) && !inFunction) return this.options(node);
    else if (ts.isBinaryExpression(node) && /\.status(Code)?$/.test(node.left.getText())) this.noteStatus(node.right);
    if (inFunction) this.use(node);
    else if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) {
      // Options and validators are often written apart from the route. A handler has a range of its own.
      const value = this.program.valueOf(node);
      const isArgument = !ts.isPropertyAccessExpression(node.parent);
      const isOptions =
        ts.isObjectLiteralExpression(value) || ts.isCallExpression(value) || ts.isArrayLiteralExpression(value);
      if (isArgument && isOptions) this.visit(value, false);
      return;
    }
    ts.forEachChild(node, (child) =>
      this.visit(child, inFunction || (ts.isFunctionLike(node) && !ts.isDecorator(child))),
    );
  }

  private declare(part: Part | undefined, shape: Shape | undefined): void {
    if (part && shape && !hasFields(this.declared[part])) this.declared[part] = shape;
  }

  private noteStatus(node: Node | undefined): void {
    this.status ??= node && successNamed(this.program.valueOf(node).getText());
  }

  /** `{ schema: { body, querystring, response } }`, and the same words in other packages' options. */
  private options(node: Node): void {
    for (const [key, value] of this.program.entriesOf(node)) {
      const part = partNamed(key);
      if (part) this.declare(part, this.values.readFields(value) ?? this.inContent(value) ?? objectOf([]));
      else if (/^responses?$/.test(key))
        this.status ??= [...this.program.entriesOf(value).keys()].map(successNamed).find(Boolean);
      else this.visit(value, false);
    }
  }

  /** OpenAPI's `{ content: { 'application/json': { schema } } }`. */
  private inContent(node: Node): Shape | undefined {
    const [[type = '', media] = []] = this.program.entriesOf(this.program.entriesOf(node).get('content'));
    this.isForm ||= type.includes('form');
    return this.values.read(this.program.entriesOf(media).get('schema'));
  }

  private call(call: TypeScript.CallExpression, inFunction: boolean): void {
    const { program, values } = this;
    const name = lastNameOf(call);
    const [first, second] = call.arguments;
    const word = program.scalarOf(first);
    if (/^(status|sendStatus|code|HttpCode)$/.test(name)) this.noteStatus(first);
    else if (/^(json|body|text)$/.test(name)) this.noteStatus(second);
    else if (/^(single|Files?Interceptor)$/.test(name) && typeof word === 'string') this.upload = word;
    else if (/^(req|request)\.files?$/.test(call.expression.getText())) this.upload = 'file';
    else if (typeof word === 'string' && PARTS.has(word) && second) {
      // Hono's validators: zValidator('json', schema).
      this.isForm ||= word === 'form';
      this.declare(PARTS.get(word), values.read(second));
    } else if (inFunction ? call.arguments.some((arg) => this.isFromRequest(arg)) : /valid/i.test(name)) {
      this.validation(call);
    }
  }

  /** `schema.parse(req.body)`, `parse(schema, req.query)` or the middleware `validate(schema)`. */
  private validation({ expression: callee, arguments: args }: TypeScript.CallExpression): void {
    const candidates = [...args, ...(ts.isPropertyAccessExpression(callee) ? [callee.expression] : [])];
    const schema = candidates.map((node) => this.values.read(node)).find((shape) => shape?.fields ?? shape?.items);
    if (!schema) return;
    const fields = Object.entries(schema.fields ?? {});
    if (fields.length > 0 && fields.every(([key, field]) => PARTS.has(key) && field.fields)) {
      for (const [key, field] of fields) this.declare(PARTS.get(key), field);
      return;
    }
    const given = args.filter((arg) => this.isFromRequest(arg)).map((arg) => this.program.valueOf(arg).getText());
    const named = /body|json|query|params/i.exec([...given, lastNameOf(callee)].join())?.[0];
    this.declare(partNamed(named ?? (/^(GET|DELETE)$/.test(this.route.method) ? 'query' : 'body')), schema);
  }

  private isFromRequest(node: Node): boolean {
    const value = this.program.valueOf(node);
    return !ts.isFunctionLike(value) && REQUEST.test(value.getText());
  }

  /** A controller's method answers a POST with 201, unless it says otherwise. */
  private method(node: Node): void {
    const decorators = decoratorsOf(node);
    if (decorators.has('HttpCode') || !decoratorsOf(node.parent).has('Controller')) return;
    this.status = this.route.method === 'POST' ? 201 : 200;
  }

  private parameter(node: TypeScript.ParameterDeclaration): void {
    const { type } = node;
    if (!type) return;
    for (const [name, [argument]] of decoratorsOf(node)) {
      const part = partNamed(name);
      const key = this.program.scalarOf(argument);
      if (part && typeof key !== 'string') this.declare(part, this.types.read(type));
      else if (part)
        this.used[part][String(key)] = { ...this.types.read(type), optional: part === 'query' || !!node.questionToken };
    }
    // Express: Request<Params, Answer, Body, Query>.
    const [, , body, query] =
      (ts.isTypeReferenceNode(type) && type.typeName.getText().endsWith('Request') && type.typeArguments) || [];
    if (body) this.declare('body', this.types.read(body));
    if (query) this.declare('query', this.types.read(query));
  }

  /** `req.body.name`, `const { name } = await c.req.json()`, `req.body as Pet`, `c.req.query('limit')`. */
  private use(node: Node): void {
    const note = (part: Part, name: string, optional = false): void => {
      this.used[part][name] ??= { optional: optional || part === 'query' };
    };
    if (ts.isCallExpression(node) && /(\breq\.query|earchParams\.get)$/.test(node.expression.getText())) {
      const name = this.program.scalarOf(node.arguments[0]);
      if (typeof name === 'string') return note('query', name);
    }
    const part = wrappedBy(node) ? undefined : this.partIn(node);
    if (!part) return;
    let whole = node;
    while (wrappedBy(whole.parent) === whole) {
      whole = whole.parent;
      if (ts.isAsExpression(whole)) this.declare(part, this.types.read(whole.type));
    }
    const { parent } = whole;
    if (ts.isPropertyAccessExpression(parent) && parent.expression === whole) {
      const isMethod = ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
      if (!isMethod) note(part, parent.name.text);
    } else if (ts.isVariableDeclaration(parent) && parent.initializer === whole) {
      if (parent.type) this.declare(part, this.types.read(parent.type));
      for (const element of ts.isObjectBindingPattern(parent.name) ? parent.name.elements : []) {
        if (!element.dotDotDotToken)
          note(part, (element.propertyName ?? element.name).getText(), !!element.initializer);
      }
    }
  }

  /** Which part of the request a node is, directly or through a variable or a helper such as `queryOf(request)`. */
  private partIn(node: Node): Part | undefined {
    if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node) && !ts.isCallExpression(node)) return undefined;
    const value = ts.isIdentifier(node) ? this.program.valueOf(node) : node;
    const text = this.destructured(node) ?? unwrap(value).getText();
    const word =
      /^(?:\w+\.)?(?:req|request|ctx)\.(body|query|json)(?:<.*>)?(?:\(\))?$/.exec(text)?.[1] ??
      /^\w*?(body|query)\w*\((?:req|request)\)$/i.exec(text)?.[1];
    return word === undefined || text === 'ctx.body' ? undefined : partNamed(word);
  }

  /** `req.body` for the name that `const { body } = req` binds. */
  private destructured(node: Node): string | undefined {
    const element = ts.isIdentifier(node)
      ? this.program.checker.getSymbolAtLocation(node)?.valueDeclaration
      : undefined;
    if (!element || !ts.isBindingElement(element)) return undefined;
    const holder = element.parent.parent.initializer;
    return holder && `${holder.getText()}.${(element.propertyName ?? element.name).getText()}`;
  }
}

function partNamed(word: string): Part | undefined {
  return PARTS.get(word.toLowerCase());
}
