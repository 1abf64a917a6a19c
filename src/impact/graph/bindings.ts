import { BUILTIN, INSTANCE, isInner, isMember, LOADED, stepsOf, textOf, UNKNOWN } from '../../source/symbols/terms.js';
import type { Named, Names } from './names.js';
import type { Sym } from './symbols.js';

/**
 * Where the names in a symbol's code lead. It differs between versions when an import, a barrel or a file has changed.
 * `moves` has the later paths of files that moved.
 */
export function bindingsOf(names: Names, { file, unit }: Sym, moves?: ReadonlyMap<string, string>): string {
  const placeOf = (path = ''): string => moves?.get(path) ?? path;
  const nameOf = (symbol: Sym): string[] =>
    symbol.unit.kind === 'type' ? [] : [`${placeOf(symbol.file.path)}#${symbol.unit.name}`];
  const describe = (value: Named, steps: string[]): string[] => {
    const [step, ...rest] = steps;
    if (value.kind === 'symbol') return nameOf(value.symbol);
    if (value.kind === 'external') return [[value.isGlobal ? `(${value.name})` : value.name, ...steps].join('.')];
    if (value.kind === 'missing') return [value.kind];
    if (step === LOADED) return [placeOf(value.file?.path)];
    if (step === undefined || !isMember(step)) return names.everythingIn(value).flatMap(nameOf);
    return names.member(value, step).flatMap((member) => describe(member, rest));
  };
  const { locations } = file.traits.library ?? {};
  return unit.refs
    .map(stepsOf)
    .flatMap(([root = '', ...steps]) => {
      const isOurs = [UNKNOWN, BUILTIN].includes(root) || isInner(root) || textOf(root) !== undefined;
      // A class that is only named as a type is no part of the code.
      if (isOurs || steps.includes(INSTANCE)) return [];
      if (locations?.test(root)) return file.path;
      return names
        .root(file, root)
        .flatMap((value) => describe(value, steps))
        .sort();
    })
    .join(' ');
}
