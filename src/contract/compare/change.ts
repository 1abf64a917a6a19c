/** `request`: what a client may send. `response`: what it may be sent. */
export type Direction = 'request' | 'response';

export type ChangeKind =
  | `operation-${'added' | 'removed' | 'deprecated'}`
  | `${'webhook' | 'callback'}-${'added' | 'removed'}`
  | 'base-path-changed'
  | `${'parameter' | 'header' | 'property' | 'body'}-${Presence}`
  | `${'parameter' | 'header' | 'property'}-deprecated`
  | 'style-changed'
  | `${'status' | 'media-type' | 'variant' | 'enum' | 'enum-value' | 'nullable'}-${'added' | 'removed'}`
  | `additional-properties-${'allowed' | 'forbidden'}`
  | `bound-${'tightened' | 'loosened'}`
  | `constraint-${'added' | 'removed' | 'changed'}`
  | `${'type' | 'default' | 'security' | 'discriminator'}-changed`;

type Presence = 'added' | 'removed' | 'required' | 'optional';

/** One difference between two versions of a contract. */
export interface ContractChange {
  /** The first operation that it breaks, or else the first that it reaches. */
  route: string;
  /** Every operation that it reaches. A change to a named schema is reported once, however many use it. */
  routes: string[];
  /** Those of `routes` whose clients it can break. */
  breaks: string[];
  kind: ChangeKind;
  breaking: boolean;
  /** `Pet.name`, `query parameter limit` or `response 200 body.items[]`; empty for the operation itself. */
  place: string;
  /** The place, and what happened there. */
  message: string;
}

/** What happened, before it is known where and to which operations. */
export interface Difference {
  kind: ChangeKind;
  text: string;
  breaking: boolean;
}

/** What a change does to the set of allowed values. */
export interface Effect {
  narrows?: boolean;
  widens?: boolean;
}

/** A client breaks when it may send less than before, or may be sent more. */
export function breaks({ narrows = false, widens = false }: Effect, direction: Direction): boolean {
  return direction === 'request' ? narrows : widens;
}

export interface ComparedMember {
  required: boolean;
  deprecated: boolean;
}

/** How a parameter, header or property came, went, or changed its standing. */
export function presenceDifferences(
  subject: 'parameter' | 'header' | 'property',
  before: ComparedMember | undefined,
  after: ComparedMember | undefined,
  direction: Direction,
): Difference[] {
  const sent = direction === 'request';
  if (!after) return [{ kind: `${subject}-removed`, text: 'removed', breaking: !sent }];
  if (!before) {
    const text = after.required ? 'added, and required' : 'added';
    return [{ kind: `${subject}-added`, text, breaking: sent && after.required }];
  }
  const found: Difference[] = [];
  if (after.required && !before.required)
    found.push({ kind: `${subject}-required`, text: 'became required', breaking: sent });
  if (before.required && !after.required)
    found.push({ kind: `${subject}-optional`, text: 'became optional', breaking: !sent });
  if (after.deprecated && !before.deprecated)
    found.push({ kind: `${subject}-deprecated`, text: 'deprecated', breaking: false });
  return found;
}

/** The first few, and how many more. */
export function listSome(items: readonly string[], limit = 8): string {
  const more = items.length - limit;
  return items.slice(0, limit).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
