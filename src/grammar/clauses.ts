/** `&&`, a quoted value, or a bare word, in which quotes are ordinary characters. */
const TOKEN = /&&|"(?:[^"\\]|\\.)*"(?=\s|&&|$)|'[^']*'(?=\s|&&|$)|(?:(?!&&)\S)+/gs;

/** One `FIELD OP VALUE` as it is written, quotes and all. */
export interface Clause {
  field?: string;
  operator?: string;
  value?: string;
  /** Whether the value is a single word or quotation. */
  isOneWord: boolean;
}

/** The clauses that `&&` joins. */
export function splitClauses(text: string): Clause[] {
  const clauses: RegExpExecArray[][] = [[]];
  for (const token of text.matchAll(TOKEN)) {
    if (token[0] === '&&') clauses.push([]);
    else clauses.at(-1)!.push(token);
  }
  return clauses.map(([field, operator, ...rest]) => {
    const [first, last] = [rest[0], rest.at(-1)];
    const value = first && last && text.slice(first.index, last.index + last[0].length);
    return { field: field?.[0], operator: operator?.[0], value, isOneWord: rest.length === 1 };
  });
}
