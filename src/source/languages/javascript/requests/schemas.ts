// Schemas that are values: JSON Schema, and the builders of zod, TypeBox, Joi, yup and valibot, which share most words.
import type { ts as TypeScript } from 'ts-morph';
import { MAX_SHAPE_DEPTH, objectOf, withEachField, type Shape } from '../../../syntax/request-shape.js';
import { ts } from '../parser/compiler.js';
import { lastNameOf, type Node, type Program } from './program.js';

/** In these, a field may be left out unless it says `required`. */
const OPTIONAL_BY_DEFAULT = /^(joi|yup)\b/i;
const JSON_SCHEMA_KEYS = ['type', 'properties', 'enum', 'const', 'anyOf', 'oneOf', 'allOf', '$ref'];
const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'] as const;

/** What a word says by itself, in lower case, whether it starts a schema or refines one. */
const WORDS = new Map<string, Shape>([
  ...TYPES.map((type): [string, Shape] => [type, { type }]),
  ['int', { type: 'integer' }],
  ['bool', { type: 'boolean' }],
  ['record', { type: 'object' }],
  ['file', { type: 'file' }],
  ['any', {}],
  ['unknown', {}],
  ['email', { type: 'string', format: 'email' }],
  ['url', { type: 'string', format: 'uri' }],
  ['uri', { type: 'string', format: 'uri' }],
  ['uuid', { type: 'string', format: 'uuid' }],
  ['guid', { type: 'string', format: 'uuid' }],
  ['date', { type: 'string', format: 'date' }],
  ['datetime', { type: 'string', format: 'date-time' }],
  ['isodate', { type: 'string', format: 'date-time' }],
]);

export class SchemaValues {
  private byId?: Map<unknown, Node>;
  private readonly open = new Set<Node>();

  constructor(private readonly program: Program) {}

  /** Undefined for what is no schema. */
  read(node: Node | undefined, depth = 0): Shape | undefined {
    const value = node && this.program.valueOf(node);
    if (!value || depth > MAX_SHAPE_DEPTH || this.open.has(value)) return undefined;
    this.open.add(value);
    try {
      if (ts.isCallExpression(value)) return this.built(value, depth);
      // `schema.shape`
      if (ts.isPropertyAccessExpression(value))
        return value.name.text === 'shape' ? this.read(value.expression, depth) : undefined;
      return this.written(this.program.entriesOf(value), depth);
    } finally {
      this.open.delete(value);
    }
  }

  /** A schema, or an object whose values are schemas. */
  readFields(node: Node | undefined, depth = 0): Shape | undefined {
    const whole = this.read(node, depth);
    if (whole) return whole;
    const fields = [...this.program.entriesOf(node)].map(([name, field]) => ({
      name,
      shape: this.read(field, depth + 1),
    }));
    return fields.some(({ shape }) => shape)
      ? objectOf(fields.map(({ name, shape }) => [name, shape ?? {}]))
      : undefined;
  }

  /** JSON Schema's keywords that need no further schema. TypeBox and `@ApiProperty` take them as options. */
  keywords(entries: ReadonlyMap<string, Node>): Shape {
    const { program } = this;
    const first = (...names: string[]): Node | undefined => names.map((name) => entries.get(name)).find(Boolean);
    const text = (name: string): string | undefined => program.scalarOf(entries.get(name))?.toString();
    const constant = program.scalarOf(entries.get('const'));
    const values = constant === undefined ? program.valuesOf(entries.get('enum')) : [constant];
    const above = program.numberOf(entries.get('exclusiveMinimum'));
    const shape: Shape = {
      values: values.length > 0 ? values : undefined,
      example: program.scalarOf(first('example') ?? program.itemsOf(first('examples'))[0]),
      format: text('format'),
      pattern: text('pattern'),
      min: above === undefined ? program.numberOf(first('minimum', 'minLength', 'minItems')) : above + 1,
      max: program.numberOf(first('maximum', 'maxLength', 'maxItems')),
    };
    return Object.fromEntries(Object.entries(shape).filter(([, value]) => value !== undefined));
  }

  private written(entries: ReadonlyMap<string, Node>, depth: number): Shape | undefined {
    const { program } = this;
    const typeNode = entries.get('type');
    const names = [program.scalarOf(typeNode), ...program.valuesOf(typeNode)];
    const type = TYPES.find((name) => names.includes(name));
    // An object of schemas may have a field that is called `type`.
    if (!JSON_SCHEMA_KEYS.some((key) => entries.has(key)) || (typeNode && !type)) return undefined;
    const [alternative] = program.itemsOf(entries.get('anyOf') ?? entries.get('oneOf'));
    const parts = [this.referredTo(entries.get('$ref')), alternative, ...program.itemsOf(entries.get('allOf'))];
    const required = program.valuesOf(entries.get('required'));
    const fields = [...program.entriesOf(entries.get('properties'))].map(([name, field]): [string, Shape] => [
      name,
      { ...this.read(field, depth + 1), optional: !required.includes(name) },
    ]);
    return merged([
      ...parts.map((part) => this.read(part, depth)),
      type && { type },
      entries.has('properties') ? objectOf(fields) : undefined,
      entries.has('items') ? { items: this.read(entries.get('items'), depth + 1) } : undefined,
      this.keywords(entries),
    ]);
  }

  /** Fastify's shared schemas are found by their `$id`. */
  private referredTo(reference: Node | undefined): Node | undefined {
    if (!reference) return undefined;
    if (!this.byId) {
      const byId = (this.byId = new Map());
      const visit = (node: Node): void => {
        if (ts.isPropertyAssignment(node) && /^\W?\$id\W?$/.test(node.name.getText()))
          byId.set(this.program.scalarOf(node.initializer), node.parent);
        ts.forEachChild(node, visit);
      };
      for (const file of this.program.files()) if (file.text.includes('$id')) visit(file);
    }
    return this.byId.get(String(this.program.scalarOf(reference)).replace(/#$/, ''));
  }

  private built(call: TypeScript.CallExpression, depth: number): Shape | undefined {
    const { expression: callee, arguments: args } = call;
    const word = lastNameOf(callee).toLowerCase();
    const base = ts.isPropertyAccessExpression(callee) ? this.read(callee.expression, depth) : undefined;
    // What `parse` returns is data.
    if (base) return /^(safe)?parse|^validate/.test(word) ? undefined : this.refined(base, word, args, depth);
    const started = this.started(word, args, depth);
    return started && OPTIONAL_BY_DEFAULT.test(callee.getText()) ? { ...started, optional: true } : started;
  }

  private started(word: string, args: readonly Node[], depth: number): Shape | undefined {
    const { program } = this;
    const [first, second] = args;
    const options = this.keywords(program.entriesOf(args.at(-1)));
    switch (word) {
      case 'object':
      case 'strictobject':
      case 'looseobject':
        return objectOf(
          [...program.entriesOf(first)].map(([name, field]) => [name, this.read(field, depth + 1) ?? {}]),
        );
      case 'array':
        return { type: 'array', items: this.read(first, depth + 1), ...(second && options) };
      case 'enum':
      case 'nativeenum':
      case 'picklist':
      case 'literal':
        return this.refined({}, 'valid', args.slice(0, 1), depth);
      case 'union':
      case 'discriminatedunion':
      case 'variant':
        return this.read(args.flatMap((arg) => program.itemsOf(arg))[0], depth);
      case 'intersect':
      case 'intersection':
      case 'composite':
        return merged([...args, ...program.itemsOf(first)].map((part) => this.read(part, depth)));
      case 'preprocess':
        return this.read(second, depth);
      case 'pipe':
        return args
          .slice(1)
          .filter(ts.isCallExpression)
          .reduce(
            (shape, step) => shape && this.refined(shape, lastNameOf(step).toLowerCase(), step.arguments, depth),
            this.read(first, depth),
          );
    }
    const plain = WORDS.get(word);
    if (plain) return { ...plain, ...options };
    // `Type.Optional(schema)`, or a helper of the project's own around a schema.
    const inner = this.read(first, depth);
    return inner && this.refined(inner, word, args.slice(1), depth);
  }

  private refined(base: Shape, word: string, args: readonly Node[], depth: number): Shape {
    const { program } = this;
    const [first] = args;
    const bound = program.numberOf(first);
    const only = (keep: boolean): Shape => {
      const names = [...program.entriesOf(first).keys(), ...program.valuesOf(first)];
      return objectOf(Object.entries(base.fields ?? {}).filter(([name]) => names.includes(name) === keep));
    };
    switch (word) {
      case 'optional':
      case 'nullish':
      case 'default':
      case 'catch':
        return { ...base, optional: true };
      case 'required':
        return { ...base, optional: false };
      case 'partial':
        return withEachField(base, { optional: true });
      case 'pick':
      case 'omit':
        return only(word === 'pick');
      case 'extend':
      case 'safeextend':
      case 'merge':
      case 'and':
      case 'keys':
      case 'shape':
      case 'append':
        return merged([base, this.readFields(first, depth)]);
      case 'items':
      case 'of':
        return { ...base, items: this.read(first, depth + 1) };
      case 'array':
        return { type: 'array', items: base };
      case 'min':
      case 'gte':
      case 'minlength':
      case 'minvalue':
        return { ...base, min: bound };
      case 'gt':
      case 'greater':
      case 'positive':
      case 'nonempty':
        return { ...base, min: (bound ?? 0) + 1 };
      case 'max':
      case 'lte':
      case 'maxlength':
      case 'maxvalue':
        return { ...base, max: bound };
      case 'lt':
      case 'less':
        return { ...base, max: bound === undefined ? undefined : bound - 1 };
      case 'length':
        return { ...base, min: bound, max: bound };
      case 'regex':
      case 'pattern':
      case 'matches':
        return { ...base, pattern: patternOf(first && program.valueOf(first)) };
      case 'valid':
      case 'oneof': {
        const values = args.flatMap(
          (arg) => program.scalarOf(arg) ?? program.valuesOf(ts.isSpreadElement(arg) ? arg.expression : arg),
        );
        return values.length > 0 ? { ...base, values } : base;
      }
      case 'openapi':
      case 'meta':
        return { ...base, ...this.keywords(program.entriesOf(args.at(-1))) };
      default:
        return { ...base, ...WORDS.get(word) };
    }
  }
}

export function patternOf(node: Node | undefined): string | undefined {
  return node && ts.isRegularExpressionLiteral(node) ? node.text.slice(1, node.text.lastIndexOf('/')) : undefined;
}

/** What all of them say. Of two fields of one name, the later holds. */
export function merged(shapes: readonly (Shape | undefined)[]): Shape {
  return shapes.reduce<Shape>(
    (all, shape) => ({ ...all, ...shape, ...(shape?.fields && { fields: { ...all.fields, ...shape.fields } }) }),
    {},
  );
}
