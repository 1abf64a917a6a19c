import { entriesOf, getOrCreate, groupBy, isRecord, itemsOf, unique } from '../../support/collections.js';
import { once } from '../../support/once.js';
import { type ApiDocument, type Node } from '../document.js';
import { Expander, type Branch, type SchemaPart } from './expand.js';
import { constraintsOf, declaredTypes, impliedType, limitsOf, listedValues, requiredNames } from './keywords.js';
import {
  below,
  type Annotations,
  type ArrayShape,
  type SchemaLabel,
  type ObjectShape,
  type Schema,
  type Variant,
} from './model.js';
import { overlapsAmong } from './overlaps.js';
import { simplify } from './simplify.js';
import { admits, canonical, parseValue, typeOfValue } from './values.js';

/** Turns the schemas of one document into normal form. The same written schemas give the same object, so cycles close. */
export class SchemaReader {
  private readonly expander: Expander;
  private readonly ids = new Map<unknown, number>();
  private readonly schemas = new Map<string, Schema>();

  constructor(private readonly document: ApiDocument) {
    this.expander = new Expander(document);
  }

  /** The schema of a body, parameter or header. A missing one allows anything. */
  read(node: unknown): Schema {
    const label = { path: '' };
    return this.schemaOf([{ node, label }], label);
  }

  /** What all of `written` allow. It is known by the first one's label, or by `fallback`. */
  private schemaOf(written: readonly SchemaPart[], fallback: SchemaLabel): Schema {
    const parts = written.filter(({ node }) => isRecord(node) || node === false);
    const create = (): Schema => this.lazySchema(parts, parts[0]?.label ?? fallback);
    if (!parts.some(({ node }) => isRecord(node))) return create();
    const ids = parts.map(({ node }) => getOrCreate(this.ids, node, () => this.ids.size));
    return getOrCreate(this.schemas, unique(ids).sort().join(), create);
  }

  private lazySchema(parts: readonly SchemaPart[], label: SchemaLabel): Schema {
    const branches = once(() => this.expander.expandAll(parts, label));
    const alternatives = once(() => branches().map((branch) => ({ branch, variants: this.variantsOf(branch, label) })));
    const variants = once(() => simplify(alternatives().flatMap((each) => each.variants)));
    return new LazySchema(
      label,
      this.document,
      parts.map(({ node }) => node),
      variants,
      once(() => overlapsAmong(alternatives())),
      once(() => annotationsOf(branches())),
    );
  }

  private variantsOf({ atoms, union, selector, ...branch }: Branch, fallback: SchemaLabel): Variant[] {
    const label = branch.label ?? fallback;
    const nodes = atoms.map(({ node }) => node);
    const listed = listedValues(nodes);
    const typed = (declaredTypes(nodes) ?? [listed ? 'any' : impliedType(nodes)]).map((name): Variant => {
      const integer = name === 'integer';
      const type = integer ? 'number' : (name as Variant['type']);
      return {
        type,
        label,
        union,
        selector: type === 'object' ? selector : undefined,
        known: nodes
          .map((node) => node['x-extensible-enum'])
          .find(Array.isArray)
          ?.map((value) => canonical(value)),
        integer,
        limits: limitsOf(nodes, type, integer),
        constraints: constraintsOf(this.document, nodes, type),
        object: type === 'object' ? this.objectOf(atoms, label) : undefined,
        array: type === 'array' ? this.arrayOf(atoms, label) : undefined,
      };
    });
    if (!listed) return typed;
    const allowed = listed.filter((text) => typed.some((variant) => admits(variant, parseValue(text))));
    return [...groupBy(allowed, (text) => typeOfValue(parseValue(text)))].map(([type, values]) => ({
      type,
      label,
      union,
      integer: values.every((text) => Number.isInteger(parseValue(text))),
      values: new Set(values),
      limits: new Map(),
      constraints: [],
    }));
  }

  private objectOf(atoms: readonly SchemaPart<Node>[], label: SchemaLabel): ObjectShape {
    const named = (keyword: string, step: (name: string) => string): Map<string, Schema> => {
      const parts = atoms.flatMap((atom) =>
        entriesOf(atom.node[keyword]).map(([name, node]) => ({ name, node, label: below(atom.label, step(name)) })),
      );
      const groups = [...groupBy(parts, ({ name }) => name)];
      return new Map(groups.map(([name, group]) => [name, this.schemaOf(group, below(label, step(name)))]));
    };
    const properties = named('properties', (name) => `.${name}`);
    const patterns = named('patternProperties', (pattern) => `./${pattern}/`);
    const others = partsUnder(atoms, '.*', (node) => node.additionalProperties ?? node.unevaluatedProperties);
    const closed = others.some(({ node }) => node === false);
    const open = patterns.size > 0 || (!closed && (properties.size === 0 || others.length > 0));
    const required = new Set(requiredNames(atoms.map(({ node }) => node)));
    for (const name of required) getOrCreate(properties, name, () => this.schemaOf([], below(label, `.${name}`)));
    return { properties, required, patterns, others: this.schemaOf(others, below(label, '.*')), open };
  }

  private arrayOf(atoms: readonly SchemaPart<Node>[], label: SchemaLabel): ArrayShape {
    // Before 3.1's `prefixItems`, a tuple was a list under `items`.
    const tupleOf = (node: Node): unknown[] => itemsOf(node.prefixItems ?? node.items);
    const restOf = (node: Node): unknown => (Array.isArray(node.items) ? node.additionalItems : node.items);
    const at = (step: string, pick: (node: Node) => unknown): Schema =>
      this.schemaOf(partsUnder(atoms, step, pick), below(label, step));
    const length = Math.max(0, ...atoms.map(({ node }) => tupleOf(node).length));
    return {
      prefix: Array.from({ length }, (_, index) => at(`[${index}]`, (node) => tupleOf(node)[index] ?? restOf(node))),
      items: at('[]', atoms.some(({ node }) => restOf(node) !== undefined) ? restOf : (node) => node.unevaluatedItems),
    };
  }
}

function partsUnder(atoms: readonly SchemaPart<Node>[], step: string, pick: (node: Node) => unknown): SchemaPart[] {
  return atoms
    .map(({ node, label }) => ({ node: pick(node), label: below(label, step) }))
    .filter(({ node }) => node !== undefined);
}

function annotationsOf(branches: readonly Branch[]): Annotations {
  const nodes = branches.flatMap(({ atoms }) => atoms.map(({ node }) => node));
  const marked = (keyword: string): boolean => nodes.some((node) => node[keyword] === true);
  // Generators differ on whether they write `default: null`.
  const fallback = nodes.find((node) => node.default !== undefined)?.default ?? undefined;
  return {
    readOnly: marked('readOnly'),
    writeOnly: marked('writeOnly'),
    deprecated: marked('deprecated'),
    default: fallback === undefined ? undefined : canonical(fallback),
  };
}

class LazySchema implements Schema {
  constructor(
    readonly label: SchemaLabel,
    readonly document: ApiDocument,
    readonly written: readonly unknown[],
    private readonly getVariants: () => Variant[],
    private readonly getOverlaps: () => string[][],
    private readonly getAnnotations: () => Annotations,
  ) {}

  get variants(): Variant[] {
    return this.getVariants();
  }

  get overlaps(): string[][] {
    return this.getOverlaps();
  }

  get annotations(): Annotations {
    return this.getAnnotations();
  }
}
