/**
 * A way to get at a value, with local variables already replaced by what they hold: a root, then steps.
 * `store.all()` is `store|all|()`, and `db.save` for a parameter `db: Store` is `Store|:|save`.
 * A root is a unit's name, UNKNOWN, BUILTIN, or one of those that the functions below make. Any step not named below is
 * a member.
 */
export type Term = string;

export const UNKNOWN = '?';
/** A string, list or other value of the language, whose members are none of ours. */
export const BUILTIN = '#';
/** The module of the file itself, as CommonJS's `exports` is. It is also what `this` is outside any function. */
export const OWN_MODULE = 'this';

export const CALL = '()';
/** An instance of the class so far, which is only named as a type and so is not used. */
export const INSTANCE = ':';
/** Anything with some of the members of the instance so far, as `Pick<T, K>` says. */
export const PARTIAL = '~';
export const SUPER = '^';
/** A member by a computed name. */
export const ANY_MEMBER = '*';
/** An item of a collection. */
export const ITEM = '[]';
/** What a container gives for the token so far. */
export const INJECTED = '!';

// These end a term. One that has none takes its value whole, and may do anything with it.

/** The class so far or any subclass, as in an annotation that a framework builds objects from. */
export const SUBCLASSES = '<';
/** The value is only tested, or given a name that we follow. */
export const KEPT = '=';
/** The place so far is assigned to. */
export const WRITTEN = '>';
/** The module so far is loaded for its effects. */
export const LOADED = '.';

const MARKS = new Set([CALL, INSTANCE, PARTIAL, SUPER, ANY_MEMBER, ITEM, INJECTED, SUBCLASSES, KEPT, WRITTEN, LOADED]);
const SEPARATOR = '|';
const MAX_LENGTH = 300;

export function extend(term: Term, step: string): Term {
  return (term.length > MAX_LENGTH ? UNKNOWN : term) + SEPARATOR + step;
}

export function stepsOf(term: Term): string[] {
  return term.split(SEPARATOR);
}

export function isMember(step: string): boolean {
  return !MARKS.has(step);
}

export function endsWith(term: Term, step: string): boolean {
  return term.endsWith(SEPARATOR + step);
}

/** `save` for `store|save|()`. */
export function lastMember(term: Term): string {
  return stepsOf(term).findLast(isMember) ?? '';
}

export function moduleTerm(specifier: string): Term {
  return `@${specifier}`;
}

export function specifierOf(root: string): string | undefined {
  return root.startsWith('@') ? root.slice(1) : undefined;
}

/** A unit that no declaration names, by its `id`. */
export function innerTerm(id: number): Term {
  return `&${id}`;
}

export function isInner(term: Term): boolean {
  return term.startsWith('&');
}

/** What a function's caller passes. It stands only in handovers. */
export function parameterTerm(name: string): Term {
  return `%${name}`;
}

export function isParameter(term: Term): boolean {
  return term.startsWith('%');
}

/** A string: a container's token, a queue's name, or the name of a model. */
export function textTerm(text: string): Term {
  return text.includes(SEPARATOR) ? UNKNOWN : `"${text}`;
}

export function textOf(root: string): string | undefined {
  return root.startsWith('"') ? root.slice(1) : undefined;
}

/** Whether it is only another name for something imported. */
export function isImported(term: Term): boolean {
  return term.startsWith('@') && stepsOf(term).every(isMember);
}

/** `@nestjs/bull.Processor` for what is imported, `setInterval` or `app.task` for any other name. */
export function dottedName(term: Term): string {
  const [root = '', ...steps] = stepsOf(term);
  return [specifierOf(root) ?? root, ...steps.filter(isMember)].join('.');
}
