import { entriesOf, getOrCreate, isRecord, itemsOf } from '../../support/collections.js';
import { isReference, type ApiDocument, type Node } from '../document.js';
import type { Selector } from './model.js';

const SCHEMAS = '#/components/schemas/';

/** A schema with a discriminator and no list of members: its children extend it with `allOf`. */
export function isDiscriminatedBase({ discriminator, oneOf, anyOf }: Node): boolean {
  return isRecord(discriminator) && typeof discriminator.propertyName === 'string' && !oneOf && !anyOf;
}

export class Discriminators {
  private readonly families = new Map<Node, Node[]>();
  private readonly named: [name: string, schema: unknown][];

  constructor(private readonly document: ApiDocument) {
    const { components } = document.root;
    this.named = entriesOf(isRecord(components) && components.schemas);
  }

  /** What a value of a discriminated base can be: the base alone, as an empty schema, or one of its children. */
  familyOf(base: Node): Node[] {
    if (!isDiscriminatedBase(base)) return [];
    return getOrCreate(this.families, base, () => {
      const family = new Map<unknown, Node>([[base, {}]]);
      for (const [, reference] of mappingOf(base)) {
        const target = this.document.tryTarget(reference)?.value;
        if (target !== undefined && target !== base) family.set(target, reference);
      }
      for (const parent of family.keys()) {
        for (const [name, schema] of this.named) {
          const parents = itemsOf(isRecord(schema) && schema.allOf).filter(isReference);
          if (!family.has(schema) && parents.some((each) => this.document.tryTarget(each)?.value === parent))
            family.set(schema, referenceTo(name));
        }
      }
      return family.size > 1 ? [...family.values()] : [];
    });
  }

  /** The keys of the mapping that lead to a member, or else the member's own name. */
  selectorOf(holder: Node, member: unknown): Selector | undefined {
    const { discriminator } = holder;
    if (!isRecord(discriminator) || typeof discriminator.propertyName !== 'string') return undefined;
    const schema = isReference(member) ? this.document.target(member).value : isDiscriminatedBase(holder) && holder;
    const keys = mappingOf(holder).flatMap(([key, reference]) =>
      this.document.tryTarget(reference)?.value === schema ? [key] : [],
    );
    const names = keys.length > 0 ? keys : this.named.flatMap(([name, each]) => (each === schema ? [name] : []));
    if (names.length === 0) return undefined;
    return {
      property: discriminator.propertyName,
      values: names.map((name) => JSON.stringify(name)).sort(),
      isImplied: keys.length === 0,
    };
  }
}

/** A target is a reference, or the name of a schema. */
function mappingOf({ discriminator }: Node): [key: string, reference: Node][] {
  return entriesOf(isRecord(discriminator) && discriminator.mapping).map(([key, target]) => [
    key,
    /[#/]/.test(String(target)) ? { $ref: target } : referenceTo(String(target)),
  ]);
}

function referenceTo(name: string): Node {
  return { $ref: SCHEMAS + encodeURIComponent(name.replaceAll('~', '~0').replaceAll('/', '~1')) };
}
