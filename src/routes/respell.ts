const PARAMETER = /\{[^}]*\}/g;
/** A value in a shell word. A substitution may hold slashes and quotes of its own. */
const VALUE = String.raw`(?:\$\([^)]*\)|\$\{[^}]*\}|[^/?#])+?`;
const PATH_END = String.raw`(?=/?["']*(?:[?#]|$))`;

/**
 * A shell word that calls the template `from`, changed to call `to` with the same values: `"/pets/$ID?full=1"` becomes
 * `"/animals/$ID?full=1"`. Undefined where the part that differs is not spelt in the word, or a value is lacking.
 */
export function respell(word: string, from: string, to: string): string | undefined {
  const [old, now] = [from.split('/'), to.split('/')];
  // The start that both share may stand in a variable.
  for (let shared = 1; shared < old.length; shared++) {
    const changed = replaceTail(word, `/${old.slice(shared).join('/')}`, `/${now.slice(shared).join('/')}`);
    if (changed !== undefined || old[shared] !== now[shared] || shared + 1 >= now.length) return changed;
  }
  return undefined;
}

function replaceTail(word: string, from: string, to: string): string | undefined {
  const [had, wanted] = [[...(from.match(PARAMETER) ?? [])], [...(to.match(PARAMETER) ?? [])]];
  const literals = from.split(PARAMETER).map((text) => text.replace(/[^\w/]/g, '\\$&'));
  const pattern = literals.map((text, index) => {
    const parameter = had[index];
    return parameter === undefined ? text : `${text}(${parameter.endsWith(':path}') ? '[^?#]+?' : VALUE})`;
  });
  const match = new RegExp(pattern.join('') + PATH_END).exec(word);
  const byName = wanted.every((parameter) => had.includes(parameter));
  // The new text must mean the same to the shell in any kind of quotes.
  if (!match || (!byName && had.length !== wanted.length) || /[^\w/.:@%+,=~-]/.test(to.replace(PARAMETER, '')))
    return undefined;
  let position = 0;
  const path = to.replace(PARAMETER, (parameter) => match[1 + (byName ? had.indexOf(parameter) : position++)] ?? '');
  return word.slice(0, match.index) + path + word.slice(match.index + match[0].length);
}
