// What each route expects: from the OpenAPI document and, where that is silent, from the source.
import { loadContract, schemaFor, type Content, type Operation } from '../contract/contract.js';
import { documentFile } from '../contract/outline.js';
import { finder, keysAnsweredBy, keysOfOperation } from '../contract/pairing.js';
import type { Schema, Variant } from '../contract/schema/model.js';
import { isHttp } from '../routes/kinds.js';
import type { ServedRoute } from '../routes/table.js';
import { languageOf } from '../source/languages/index.js';
import { withModules } from '../source/modules/modules.js';
import {
  hasFields,
  isScalar,
  MAX_SHAPE_DEPTH,
  objectOf,
  type Fields,
  type RequestShape,
  type Shape,
} from '../source/syntax/request-shape.js';
import { groupBy, isRecord } from '../support/collections.js';
import type { Workspace } from '../workspace/workspace.js';

export async function loadShapes(
  workspace: Workspace,
  routes: readonly ServedRoute[],
): Promise<Map<ServedRoute, RequestShape>> {
  const read = await fromSource(
    workspace,
    routes.filter((route) => isHttp(route) && !route.builtin),
  );
  const file = documentFile(workspace);
  const operations = file === undefined ? [] : (await loadContract(workspace.tree, file)).operations;
  const documented = finder(operations, keysOfOperation);
  const tellsLogins = operations.some(needsLogin);
  return new Map(
    routes.map((route) => {
      const keys = isHttp(route) ? keysAnsweredBy(route) : [];
      const operation = documented.exact(keys) ?? documented.loose(keys);
      const own = read.get(route) ?? {};
      if (!operation) return [route, own];
      const told = fromDocument(operation);
      const { body, isForm } = hasFields(told.body) || !own.body ? told : own;
      const query = Object.keys(told.query ?? {}).length > 0 ? told.query : own.query;
      const login = tellsLogins ? needsLogin(operation) : undefined;
      return [route, { ...told, body, isForm, query, status: told.status ?? own.status, needsLogin: login }];
    }),
  );
}

async function fromSource(
  workspace: Workspace,
  routes: ServedRoute[],
): Promise<Map<ServedRoute, RequestShape | undefined>> {
  const { tree } = workspace;
  const shapes = new Map<ServedRoute, RequestShape | undefined>();
  for (const [language, members] of groupBy(routes, ({ file }) => languageOf(file))) {
    if (!language?.loadRequestReader) continue;
    const read = await language.loadRequestReader();
    const found = await withModules(workspace, (modules) =>
      read({ tree, resolver: modules.resolver(language), summary: (path) => modules.summary(path) }, members),
    );
    members.forEach((route, index) => shapes.set(route, found[index]));
  }
  return shapes;
}

function needsLogin({ security }: Operation): boolean {
  return security.every((requirement) => requirement.size > 0);
}

function fromDocument({ parameters, body, responses }: Operation): RequestShape {
  const at = (place: string): Fields =>
    Object.fromEntries(
      [...parameters.values()]
        .filter(({ location }) => location === place)
        .map(({ name, schema, required }) => [name, { ...shapeOf(schema), optional: !required }]),
    );
  const json = body && jsonIn(body.content);
  const form = json ? undefined : [...(body?.content ?? [])].find(([type]) => type.includes('form'))?.[1];
  const schema = json ?? form;
  const successes = [...responses].filter(([status, { placeholder }]) => /^2\d\d$/.test(status) && !placeholder);
  const [[status, response] = []] = successes;
  const answer = response && jsonIn(response.content);
  return {
    body: schema && shapeOf(schema),
    isForm: form !== undefined,
    query: at('query'),
    params: at('path'),
    status: successes.length === 1 ? Number(status) : undefined,
    answer: answer && shapeOf(answer, 0, 'answer'),
  };
}

function jsonIn(content: Content): Schema | undefined {
  return schemaFor(content, 'application/json') ?? [...content].find(([type]) => type.endsWith('+json'))?.[1];
}

function shapeOf(schema: Schema, depth = 0, side: 'request' | 'answer' = 'request'): Shape {
  const variant = schema.variants.find(({ type }) => type !== 'null');
  if (!variant || variant.type === 'any' || variant.type === 'null' || depth > MAX_SHAPE_DEPTH) return {};
  const { type, integer, values, object, array } = variant;
  const [format, pattern] = ['format', 'pattern'].map((name) => constraintOf(variant, name));
  const written = schema.written.filter(isRecord).flatMap(({ example, examples }) => [example, examples].flat());
  const fields = [...(object?.properties ?? [])]
    .filter(([, { annotations }]) => side === 'answer' || !annotations.readOnly)
    .map(([name, field]): [string, Shape] => {
      const optional = !object?.required.has(name);
      // What is optional deep down is never sent.
      return [name, { ...(optional && depth > 1 ? {} : shapeOf(field, depth + 1, side)), optional }];
    });
  const isFile = format === 'binary' || schema.written.some((node) => isRecord(node) && 'contentMediaType' in node);
  return {
    ...(object && objectOf(fields)),
    type: isFile ? 'file' : integer ? 'integer' : type,
    values: values && [...values].map((text) => JSON.parse(text) as unknown).filter(isScalar),
    example: written.find(isScalar),
    ...{ format, pattern, min: boundOf(variant, 'min', 1), max: boundOf(variant, 'max', -1) },
    items: array && shapeOf(array.items, depth + 1, side),
  };
}

function constraintOf({ constraints }: Variant, keyword: string): string | undefined {
  const found = constraints.find((constraint) => constraint.keyword === keyword);
  return found && String(JSON.parse(found.value));
}

function boundOf({ limits }: Variant, side: 'min' | 'max', inwards: number): number | undefined {
  const limit = [...limits].find(([name]) => name.startsWith(side))?.[1];
  return limit && limit.value + (limit.exclusive ? inwards : 0);
}
