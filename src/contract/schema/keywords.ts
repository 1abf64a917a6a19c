// Reads the keywords of one branch: several schema objects that all hold.
import { isRecord, itemsOf, unique, uniqueBy } from '../../support/collections.js';
import { isReference, type ApiDocument, type Node } from '../document.js';
import { LIMITS, type Constraint, type JsonType, type Limit, type LimitName } from './model.js';
import { canonical, compareLimits } from './values.js';

const TYPE_NAMES = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];

/** For a schema that names no type: the keywords that show which one is meant. */
const TELLING_KEYWORDS: [JsonType, string[]][] = [
  ['object', ['properties', 'required', 'additionalProperties', 'patternProperties', 'minProperties', 'maxProperties']],
  ['array', ['items', 'prefixItems', 'unevaluatedItems', 'minItems', 'maxItems']],
  ['string', ['pattern', 'minLength', 'maxLength']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

const CONSTRAINT_KEYWORDS: Record<JsonType | 'any', string[]> = {
  any: [],
  null: [],
  boolean: [],
  number: ['format', 'multipleOf'],
  string: ['format', 'pattern'],
  array: ['uniqueItems', 'contains', 'minContains', 'maxContains'],
  object: ['propertyNames', 'dependentRequired', 'dependentSchemas'],
};
const CONDITION_KEYWORDS = ['not', 'if', 'then', 'else'];

/** The types that every node allows, with `integer` left out beside `number`. Undefined where none names any. */
export function declaredTypes(nodes: readonly Node[]): string[] | undefined {
  const lists = nodes.flatMap(({ type }) => {
    // YAML reads an unquoted `null` in a list of types as the value.
    const names = (typeof type === 'string' ? [type] : itemsOf(type))
      .map(String)
      .filter((name) => TYPE_NAMES.includes(name));
    return names.length === 0 ? [] : [names.includes('number') ? [...names, 'integer'] : names];
  });
  if (lists.length === 0) return undefined;
  const shared = TYPE_NAMES.filter((name) => lists.every((list) => list.includes(name)));
  return shared.filter((name) => name !== 'integer' || !shared.includes('number'));
}

export function impliedType(nodes: readonly Node[]): JsonType | 'any' {
  const used = (keyword: string): boolean => nodes.some((node) => node[keyword] !== undefined);
  return TELLING_KEYWORDS.find(([, keywords]) => keywords.some(used))?.[0] ?? 'any';
}

/** The values that every `enum` and `const` allows, as canonical JSON. */
export function listedValues(nodes: readonly Node[]): string[] | undefined {
  const lists = nodes
    .flatMap((node) => [
      ...(Array.isArray(node.enum) ? [itemsOf(node.enum)] : []),
      ...('const' in node ? [[node.const]] : []),
    ])
    .map((list) => new Set(list.map((value) => canonical(value))));
  return lists[0] && [...lists[0]].filter((value) => lists.every((list) => list.has(value)));
}

export function limitsOf(nodes: readonly Node[], type: string, integer: boolean): Map<LimitName, Limit> {
  const limits = new Map<LimitName, Limit>();
  for (const name of Object.keys(LIMITS) as LimitName[]) {
    if (LIMITS[name].type !== type) continue;
    for (const written of nodes.flatMap((node) => writtenLimits(node, name))) {
      const limit = integer ? wholeLimit(written, LIMITS[name].lower) : written;
      const isNoLimit = type !== 'number' && LIMITS[name].lower && limit.value === 0;
      if (!isNoLimit && compareLimits(name, limit, limits.get(name)) > 0) limits.set(name, limit);
    }
  }
  return limits;
}

/** `exclusiveMinimum` is a flag in 3.0, and a limit of its own in 3.1. */
function writtenLimits(node: Node, name: LimitName): Limit[] {
  const exclusive = name === 'minimum' ? node.exclusiveMinimum : name === 'maximum' ? node.exclusiveMaximum : undefined;
  const value = node[name];
  return [
    ...(typeof value === 'number' ? [{ value, exclusive: exclusive === true }] : []),
    ...(typeof exclusive === 'number' ? [{ value: exclusive, exclusive: true }] : []),
  ];
}

/** Among integers, above 0 is at least 1. */
function wholeLimit({ value, exclusive }: Limit, lower: boolean): Limit {
  const nearest = lower ? Math.ceil(value) : Math.floor(value);
  return { value: exclusive && nearest === value ? value + (lower ? 1 : -1) : nearest, exclusive: false };
}

export function constraintsOf(document: ApiDocument, nodes: readonly Node[], type: JsonType | 'any'): Constraint[] {
  const keywords = type === 'null' ? [] : [...CONSTRAINT_KEYWORDS[type], ...CONDITION_KEYWORDS];
  const view = (value: unknown): unknown => withoutProse(isReference(value) ? document.resolve(value) : value);
  const constraints = nodes.flatMap((node) =>
    keywords.flatMap((keyword) => {
      const value = keyword === 'format' ? formatOf(node) : node[keyword];
      const saysNothing =
        value === undefined ||
        (keyword === 'uniqueItems' && value === false) ||
        (keyword === 'pattern' && /^(?:\^?\.\*\$?)?$/.test(value as string));
      return saysNothing ? [] : [{ keyword, value: canonical(value, view) }];
    }),
  );
  return uniqueBy(constraints, ({ keyword, value }) => `${keyword} ${value}`);
}

/** 3.1 says with `content...` what 3.0 says with the formats `byte` and `binary`. `password` is a hint for forms. */
function formatOf({ format, contentEncoding, contentMediaType }: Node): unknown {
  if (contentEncoding === 'base64') return 'byte';
  if (contentMediaType === 'application/octet-stream') return 'binary';
  return format === 'password' ? undefined : format;
}

function withoutProse(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const isProse = ([key, text]: [string, unknown]): boolean =>
    typeof text === 'string' && /^(title|description)$/.test(key);
  return Object.fromEntries(Object.entries(value).filter((entry) => !isProse(entry)));
}

export function requiredNames(nodes: readonly Node[]): string[] {
  return unique(nodes.flatMap((node) => itemsOf(node.required).map(String)));
}
