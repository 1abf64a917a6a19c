import { printable } from '../../support/text.js';

/** Finished HTML. Anything else that goes into a page is text, and is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

/** `false`, `null` and `undefined` leave nothing, so that `condition && markup` works. */
export type MarkupContent = Markup | string | number | false | null | undefined | readonly MarkupContent[];

export function markup(parts: TemplateStringsArray, ...values: MarkupContent[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(values[index])).join(''));
}

function sourceOf(content: MarkupContent): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  if (typeof content !== 'string' && typeof content !== 'number') return '';
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
