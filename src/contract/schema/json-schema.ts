// A document's schemas as Ajv reads them: JSON Schema 2020-12, without what OpenAPI adds or spells differently.
import type { Ajv2020, AnySchema, ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';
import { entriesOf, getOrCreate, isRecord, itemsOf } from '../../support/collections.js';
import { library } from '../../support/libraries.js';
import { isReference, type ApiDocument, type Node } from '../document.js';

const BY_NAME = /^(properties|patternProperties|dependentSchemas)$/;
const LISTS = /^(allOf|anyOf|oneOf|prefixItems)$/;
const SINGLE = /^(items|not|if|then|else|contains|propertyNames|additionalProperties|unevaluated(Items|Properties))$/;
const PLAIN =
  /^(type|enum|const|format|pattern|multipleOf|uniqueItems|dependentRequired|(min|max)(imum|Length|Items|Properties|Contains))$/;

/** Checks what a server sends against the schemas of one document. Each is compiled when it is first needed. */
export class SchemaValidator {
  private readonly ajv = createAjv();
  private readonly ids = new Map<unknown, string>();
  private readonly unregistered: unknown[] = [];
  private readonly validators = new Map<unknown, ValidateFunction>();

  constructor(private readonly document: ApiDocument) {}

  /** The most specific way in which `value` breaks the schema. Throws for a schema that cannot be compiled. */
  firstError(schema: unknown, value: unknown): ErrorObject | undefined {
    const validate = getOrCreate(this.validators, schema, () => this.compile(schema));
    if (validate(value)) return undefined;
    // Each member of a union has an error, and the one that got furthest says most.
    const depthOf = ({ instancePath }: ErrorObject): number => instancePath.split('/').length;
    return validate.errors?.reduce((best, error) => (depthOf(error) > depthOf(best) ? error : best));
  }

  private compile(schema: unknown): ValidateFunction {
    const converted = this.convert(schema);
    while (this.unregistered.length > 0) {
      const target = this.unregistered.pop();
      this.ajv.addSchema(this.convert(target), this.ids.get(target));
    }
    return this.ajv.compile(converted);
  }

  private convert(node: unknown): AnySchema {
    if (!isRecord(node)) return node !== false;
    const schema = isReference(node) && this.document.isVersion30 ? {} : this.keywordsOf(node);
    if (isReference(node)) schema.$ref = this.idOf(this.document.target(node).value);
    return node.nullable === true ? { if: { type: 'null' }, else: schema } : schema;
  }

  private keywordsOf(written: Node): Node {
    const { items, additionalItems } = written;
    const node = Array.isArray(items) ? { ...written, prefixItems: items, items: additionalItems } : written;
    const schema: Node = {};
    for (const [keyword, value] of Object.entries(node)) {
      if (PLAIN.test(keyword)) schema[keyword] = value;
      else if (SINGLE.test(keyword)) schema[keyword] = this.convert(value);
      else if (BY_NAME.test(keyword))
        schema[keyword] = Object.fromEntries(entriesOf(value).map(([name, each]) => [name, this.convert(each)]));
      else if (LISTS.test(keyword)) {
        // A discriminator picks the member, so members may overlap.
        const spelt = keyword === 'oneOf' && node.discriminator && !node.anyOf ? 'anyOf' : keyword;
        schema[spelt] = itemsOf(value).map((each) =>
          this.convert(keyword === 'allOf' ? this.baseOf(each, written) : each),
        );
      }
    }
    if (Array.isArray(node.type)) schema.type = node.type.map(String);
    for (const [bound, exclusive] of [
      ['minimum', 'exclusiveMinimum'],
      ['maximum', 'exclusiveMaximum'],
    ] as const) {
      const limit = node[exclusive] === true ? node[bound] : node[exclusive];
      if (typeof limit === 'number') schema[exclusive] = limit;
    }
    const properties = new Map(entriesOf(node.properties));
    const isWriteOnly = (name: unknown): boolean =>
      [properties.get(String(name)), this.document.resolve(properties.get(String(name)))].some(
        (property) => isRecord(property) && property.writeOnly === true,
      );
    return { ...schema, required: itemsOf(node.required).filter((name) => !isWriteOnly(name)) };
  }

  /** Cat extends Pet, and Pet is one of Cat and Dog: seen from Cat, the choice is already made. */
  private baseOf(member: unknown, child: Node): unknown {
    const { oneOf, anyOf, ...rest } = this.document.resolve(member);
    return [...itemsOf(oneOf), ...itemsOf(anyOf)].some((each) => this.document.resolve(each) === child) ? rest : member;
  }

  private idOf(target: unknown): string {
    return getOrCreate(this.ids, target, () => {
      this.unregistered.push(target);
      return `schema-${this.ids.size}`;
    });
  }
}

function createAjv(): Ajv2020 {
  const { fullFormats } = library('ajv-formats/dist/formats.js');
  return new (library('ajv/dist/2020.js').Ajv2020)({
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    verbose: true,
    multipleOfPrecision: 9,
    // Python's frameworks call a time with no zone a `date-time`.
    formats: { ...fullFormats, 'date-time': fullFormats['iso-date-time'], time: fullFormats['iso-time'] },
    code: { regExp: Object.assign(compileRegExp, { code: 'RegExp' }) },
  });
}

/** The Unicode flag refuses escapes such as `\_`, and only `\p{...}` and `\u{...}` need it. */
function compileRegExp(pattern: string): RegExp {
  return new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? 'u' : '');
}
