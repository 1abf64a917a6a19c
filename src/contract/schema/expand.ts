import { isRecord, itemsOf, uniqueBy } from '../../support/collections.js';
import { UsageError } from '../../support/errors.js';
import { isReference, type ApiDocument, type Node, type Target } from '../document.js';
import { Discriminators } from './discriminators.js';
import { sameLabel, type SchemaLabel, type Selector } from './model.js';

/** A schema as it is written. */
export interface SchemaPart<T = unknown> {
  node: T;
  label: SchemaLabel;
}

/** One way to satisfy a schema: the plain keywords of all these objects hold at once. */
export interface Branch {
  atoms: SchemaPart<Node>[];
  /** The smallest schema that holds all its constraints. Absent while it has none. */
  label?: SchemaLabel;
  union?: SchemaLabel;
  selector?: Selector;
  /** For each `oneOf` that offers it, which member it is. */
  memberships?: readonly Membership[];
}

export interface Membership {
  among: readonly unknown[];
  index: number;
}

export const MAX_BRANCHES = 4096;
export const MAX_NESTING = 200;
const MAX_STEPS = 2_000_000;

const NULL: Node = { type: 'null' };
const ANYTHING: Branch[] = [{ atoms: [] }];
const NOT_CONSTRAINTS =
  /^(\$|x-|(allOf|anyOf|oneOf|nullable|title|description|examples?|default|deprecated|readOnly|writeOnly|discriminator)$)/;

/** Multiplies `$ref`, `allOf`, `oneOf`, `anyOf` and `nullable` out into a flat union of branches. */
export class Expander {
  private readonly finished = new Map<Node, Branch[]>();
  private readonly active = new Set<unknown>();
  private cyclesCut = 0;
  private steps = 0;

  private readonly discriminators: Discriminators;

  constructor(private readonly document: ApiDocument) {
    this.discriminators = new Discriminators(document);
  }

  /** The branches of the schema that all of `parts` make together. */
  expandAll(parts: readonly SchemaPart[], label: SchemaLabel): Branch[] {
    return parts.reduce((branches, part) => this.intersect(branches, this.expand(part), label), ANYTHING);
  }

  private expand({ node, label }: SchemaPart): Branch[] {
    if (!isRecord(node)) return node === false ? [] : ANYTHING;
    if (isPlain(node)) return [branchOf(node, label)];
    if (this.active.has(node)) return this.cutCycle();
    const known = this.finished.get(node);
    if (known) return known;
    if (this.active.size >= MAX_NESTING)
      this.refuse(label, `nests more than ${MAX_NESTING} references and combinations`);

    const cutBefore = this.cyclesCut;
    this.active.add(node);
    const branches = this.combine(node, label);
    this.active.delete(node);
    // With a cycle cut, the result depends on where the cycle was entered.
    if (this.cyclesCut === cutBefore) this.finished.set(node, branches);
    return branches;
  }

  private combine(node: Node, label: SchemaLabel): Branch[] {
    const { readOnly, writeOnly, deprecated } = node;
    const own: Node = isReference(node) && this.document.isVersion30 ? { readOnly, writeOnly, deprecated } : node;
    const factors = [
      ...(isReference(node) ? [this.expand(partAt(this.document.target(node)))] : []),
      ...itemsOf(own.allOf).map((member) => this.expand({ node: member, label })),
      this.unite(own, itemsOf(own.oneOf), label, { isExclusive: !own.discriminator }),
      this.unite(own, itemsOf(own.anyOf), label),
      this.unite(own, this.discriminators.familyOf(own), label),
    ];
    const branches = factors.reduce(
      (product, factor) => this.intersect(product, factor, label),
      [branchOf(own, label)],
    );
    return node.nullable === true ? [...branches, { atoms: [{ node: NULL, label }], label }] : branches;
  }

  private unite(holder: Node, members: readonly unknown[], label: SchemaLabel, { isExclusive = false } = {}): Branch[] {
    if (members.length === 0) return ANYTHING;
    // Cat extends Pet, and Pet is one of Cat and Dog: seen from Cat, the choice is already made.
    if (members.some((member) => isReference(member) && this.active.has(this.document.target(member).value))) {
      return this.cutCycle();
    }
    return members.flatMap((node, index) =>
      this.expand({ node, label }).map((branch) => ({
        ...branch,
        union: branch.union ?? label,
        selector: branch.selector ?? this.discriminators.selectorOf(holder, node),
        memberships: isExclusive ? [...(branch.memberships ?? []), { among: members, index }] : branch.memberships,
      })),
    );
  }

  private intersect(left: Branch[], right: Branch[], label: SchemaLabel): Branch[] {
    if (left === ANYTHING || right === ANYTHING) return left === ANYTHING ? right : left;
    const size = left.length * right.length;
    if (size > MAX_BRANCHES) this.refuse(label, `combines into more than ${MAX_BRANCHES} alternatives`);
    if ((this.steps += size) > MAX_STEPS) this.refuse(label, `takes more than ${MAX_STEPS} steps to expand`);
    return left.flatMap((a) =>
      right.map((b) => ({
        atoms: uniqueBy([...a.atoms, ...b.atoms], ({ node }) => node),
        // A member of a union keeps its own name, whatever the union adds to all of them.
        label: a.label && b.label && !b.union && !sameLabel(a.label, b.label) ? label : (b.label ?? a.label),
        union: b.union ?? a.union,
        selector: b.selector ?? a.selector,
        memberships:
          a.memberships && b.memberships ? [...a.memberships, ...b.memberships] : (a.memberships ?? b.memberships),
      })),
    );
  }

  /** A schema that includes itself adds nothing to itself. */
  private cutCycle(): Branch[] {
    this.cyclesCut++;
    return ANYTHING;
  }

  private refuse({ owner = 'a schema', path }: SchemaLabel, problem: string): never {
    throw new UsageError(
      `${this.document.file}: ${owner}${path} ${problem}, which is the limit`,
      'simplify the schema',
    );
  }
}

function isPlain({ $ref, allOf, anyOf, oneOf, nullable, discriminator }: Node): boolean {
  return !($ref || allOf || anyOf || oneOf || nullable || discriminator);
}

function branchOf(node: Node, label: SchemaLabel): Branch {
  const constrains = Object.keys(node).some((keyword) => !NOT_CONSTRAINTS.test(keyword));
  return { atoms: [{ node, label }], label: constrains ? label : undefined };
}

/** Named by its key, or by its file where it is the whole file. */
function partAt({ value, file, keys }: Target): SchemaPart {
  const inner = keys.indexOf('properties', keys[0] === 'components' ? 3 : 1);
  const owner = (inner < 0 ? keys.at(-1) : keys[inner - 1]) ?? file;
  const steps = inner < 0 ? [] : keys.slice(inner).filter((key) => key !== 'properties');
  return { node: value, label: { owner, path: steps.map((key) => `.${key}`).join('') } };
}
