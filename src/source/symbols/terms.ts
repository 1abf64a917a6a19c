/**
 * A way to get at a value, with local variables already replaced by what they hold: a root, then steps.
 * `store.all()` is `store|all|()`, and `db.save` for a parameter `db: Store` is `Store|:|save`.
 * A root is a unit's name, `@` and an import's specifier, UNKNOWN or BUILTIN. Any step not named below is a member.
 */
export type Term = string;

export const UNKNOWN = '?';
/** A string, list or other value of the language, whose members are none of ours. */
export const BUILTIN = '#';

export const CALL = '()';
/** An instance of the class so far, which is only named as a type and so is not used. */
export const INSTANCE = ':';
export const SUPER = '^';
/** A member by a computed name. */
export const ANY_MEMBER = '*';
/** The class so far or any subclass, as in an annotation that a framework builds objects from. */
export const SUBCLASSES = '<';

const SEPARATOR = '|';
const MAX_LENGTH = 300;

export function extend(term: Term, step: string): Term {
  return (term.length > MAX_LENGTH ? UNKNOWN : term) + SEPARATOR + step;
}

export function stepsOf(term: Term): string[] {
  return term.split(SEPARATOR);
}

export function moduleTerm(specifier: string): Term {
  return `@${specifier}`;
}

export function specifierOf(root: string): string | undefined {
  return root.startsWith('@') ? root.slice(1) : undefined;
}

/** Whether it is only another name for something imported. */
export function isImported(term: Term): boolean {
  return term.startsWith('@') && !stepsOf(term).some((step) => [CALL, INSTANCE, ANY_MEMBER].includes(step));
}
