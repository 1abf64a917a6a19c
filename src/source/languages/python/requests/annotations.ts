// What pydantic makes of an annotation, a `Field(...)` and a model.
import { MAX_SHAPE_DEPTH, objectOf, type Scalar, type Shape } from '../../../syntax/request-shape.js';
import type { Call, ClassExpression, Expression, Spread } from '../../../syntax/summary.js';
import { lastName } from '../../../syntax/walk.js';
import type { Definitions, Placed } from './definitions.js';

const text = (format?: string): Shape => ({ type: 'string', format });
const TYPES: [RegExp, Shape][] = [
  [/^(str|bytes|constr|SecretStr|StrictStr)$/, text()],
  [/^(int|conint|\w+Int)$/, { type: 'integer' }],
  [/^(float|confloat|Decimal|timedelta|\w+Float)$/, { type: 'number' }],
  [/^(bool|StrictBool)$/, { type: 'boolean' }],
  [/^EmailStr$/, text('email')],
  [/^UUID\d?$/, text('uuid')],
  [/^(Any)?(Http)?Url$/, text('uri')],
  [/^(Aware|Naive)?[dD]ate[tT]ime$/, text('date-time')],
  [/^date$/, text('date')],
  [/^UploadFile$/, { type: 'file' }],
  [/^(dict|Dict|Mapping)$/, { type: 'object' }],
  [/^([lL]ist|[sS]et|Sequence|[tT]uple|conlist)$/, { type: 'array' }],
];

/** An annotation with its default value: a model's field, or a handler's parameter. */
export interface Declared {
  shape: Shape;
  /** The calls that describe it further, such as `Field(...)`, `Query(...)` or `Depends(...)`. */
  markers: Placed<Call>[];
  /** The name that it is sent by, where that is another. */
  alias?: string;
}

export class Annotations {
  constructor(private readonly definitions: Definitions) {}

  declared(file: string, type: Expression | undefined, value: Expression | undefined, depth = 0): Declared {
    const markers: Placed<Call>[] = [];
    const shape = type ? this.shapeOf({ file, node: type }, depth, markers) : {};
    const marker = value?.kind === 'call' && /^[A-Z]/.test(lastName(value) ?? '') ? value : undefined;
    if (marker) markers.push({ file, node: marker });
    const keywords = new Map(markers.flatMap(({ node }) => keywordsOf(node)));
    const [positional] = marker?.args ?? [];
    const given = keywords.get('default') ?? keywords.get('default_factory') ?? (marker ? positional : value);
    const alias = literalIn(keywords.get('validation_alias') ?? keywords.get('alias'));
    const optional = given !== undefined && !(given.kind === 'opaque' && given.parts.length === 0);
    return { shape: { ...shape, ...constraints(keywords), optional }, markers, alias: alias?.toString() };
  }

  private shapeOf(placed: Placed, depth: number, markers: Placed<Call>[]): Shape {
    if (depth > MAX_SHAPE_DEPTH) return {};
    const { file, node } = this.definitions.valueOf(placed);
    // An alias that holds itself must end too.
    const inner = (part: Expression | Spread | undefined, deeper = 0.1, found = markers): Shape =>
      part && part.kind !== 'spread' ? this.shapeOf({ file, node: part }, depth + deeper, found) : {};
    if (node.kind === 'class') return this.ofClass({ file, node }, depth);
    if (node.kind === 'binary') return inner(isNone(node.left) ? node.right : node.left);
    if (node.kind !== 'index') {
      const known = TYPES.find(([names]) => names.test(lastName(node) ?? ''))?.[1];
      return { ...known, ...(node.kind === 'call' && constraints(new Map(keywordsOf(node)))) };
    }
    const parts = node.index.kind === 'list' ? node.index.items : [node.index];
    switch (lastName(node.object)) {
      case 'Annotated':
        for (const part of parts.slice(1)) if (part.kind === 'call') markers.push({ file, node: part });
        return inner(parts[0]);
      case 'Optional':
      case 'Union':
        return inner(parts.find((part) => !isNone(part)));
      case 'Literal':
        return { values: parts.flatMap((part) => literalIn(part) ?? (part.kind === 'name' ? part.name : [])) };
      default: {
        const holder = inner(node.object);
        return holder.type === 'array' ? { ...holder, items: inner(parts[0], 1, []) } : holder;
      }
    }
  }

  private ofClass({ file, node }: Placed<ClassExpression>, depth: number): Shape {
    const fields = node.members.flatMap((member) =>
      member.kind === 'field' && !member.name.startsWith('_') ? member : [],
    );
    if (node.bases.some((base) => lastName(base)?.endsWith('Enum'))) {
      return { values: fields.map(({ name, value }) => literalIn(value) ?? name) };
    }
    const bases = node.bases.map((base) => this.shapeOf({ file, node: base }, depth + 0.1, []));
    const scalar = bases.find(({ type }) => type !== undefined && type !== 'object');
    if (scalar) return scalar;
    const own = fields.flatMap(({ name, type, value }): [string, Shape][] => {
      if (!type || (type.kind === 'index' && lastName(type.object) === 'ClassVar') || name === 'model_config')
        return [];
      // What is optional deep down is never sent.
      const isSkipped = depth >= 2 && this.declared(file, undefined, value).shape.optional;
      const { shape, alias } = this.declared(file, isSkipped ? undefined : type, value, depth + 1);
      return [[alias ?? name, shape]];
    });
    return objectOf([...bases.reverse().flatMap((base) => Object.entries(base.fields ?? {})), ...own]);
  }
}

export function keywordsOf({ keywords = [] }: Call): [string, Expression][] {
  return keywords.map(({ name = '', value }) => [name, value]);
}

export function literalIn(node: Expression | Spread | undefined): Scalar | undefined {
  return node?.kind === 'literal' ? (node.value ?? undefined) : undefined;
}

function isNone(node: Expression | Spread): boolean {
  return node.kind === 'literal' && node.value === null;
}

function constraints(keywords: ReadonlyMap<string, Expression>): Shape {
  const number = (name: string, offset = 0): number | undefined => {
    const value = literalIn(keywords.get(name));
    return typeof value === 'number' ? value + offset : undefined;
  };
  const examples = keywords.get('examples');
  const shape: Shape = {
    min: number('min_length') ?? number('ge') ?? number('gt', 1),
    max: number('max_length') ?? number('le') ?? number('lt', -1),
    pattern: literalIn(keywords.get('pattern') ?? keywords.get('regex'))?.toString(),
    example: literalIn(examples?.kind === 'list' ? examples.items[0] : keywords.get('example')),
  };
  return Object.fromEntries(Object.entries(shape).filter(([, value]) => value !== undefined));
}
