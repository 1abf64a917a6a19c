import { dottedName, stepsOf, type Term } from '../../source/symbols/terms.js';
import { getOrCreate } from '../../support/collections.js';
import type { SymbolGraph } from './graph.js';
import { isDeclaredOnLoad } from './loading.js';
import type { FileSymbols, Sym } from './symbols.js';
import { isVariable, symbolsAmong } from './values.js';

const ENVIRONMENT = 'the environment';

/** A statement that runs as its module loads, or the first import of a package. */
type Step = Sym | string;
/** A variable of ours, a package, a global, or the environment. */
type Place = Sym | string;

/**
 * The symbols that now load on the other side of a statement which changes what they read. `earlierOf` gives the same
 * symbol in the earlier version.
 */
export function reloaded(before: SymbolGraph, after: SymbolGraph, earlierOf: (symbol: Sym) => Sym | undefined): Sym[] {
  if (loadAlike(before, after)) return [];
  const positions = new Map(loadOrder(before).map((step, index) => [step, index]));
  const steps = loadOrder(after).flatMap((step) => {
    const position = positions.get((typeof step === 'string' ? step : earlierOf(step)) ?? '');
    return position === undefined ? [] : { step, position };
  });
  if (steps.every(({ position }, index) => position > (steps[index - 1]?.position ?? -1))) return [];

  const reads = new Map<Sym, Set<Place>>();
  const found = new Set<Sym>();
  for (const [index, { step: writer, position }] of steps.entries()) {
    if (typeof writer === 'string') continue;
    const written = placesWrittenBy(after, writer);
    const crossed = written.length > 0 ? steps.filter((other, at) => at < index !== other.position < position) : [];
    for (const { step } of crossed) {
      // A package may read the environment as it loads.
      const read =
        typeof step === 'string' ? new Set([ENVIRONMENT]) : getOrCreate(reads, step, () => placesReadBy(after, step));
      if (written.some((place) => read.has(place))) found.add(typeof step === 'string' ? writer : step);
    }
  }
  return [...found];
}

/** Most changes edit no import, and nothing that runs as a file loads. */
function loadAlike(before: SymbolGraph, after: SymbolGraph): boolean {
  if (before.files.size !== after.files.size || startsOf(before).join() !== startsOf(after).join()) return false;
  return [...after.files.values()].every((file) => {
    const old = before.files.get(file.path);
    return old !== undefined && (old.source === file.source || loadingOf(old) === loadingOf(file));
  });
}

/** All that a file contributes to the order. */
function loadingOf({ source: { imports, loads, outline }, symbols }: FileSymbols): string {
  const own = symbols.filter(runsOnLoad).map(({ unit }) => [`${unit.name} ${unit.hash}`, unit.line] as const);
  const steps = [...(outline.loadOrder ?? []), ...own].sort((a, b) => a[1] - b[1]).map(([step]) => step);
  return JSON.stringify([steps, imports, loads, outline.stars, outline.exports.filter(([, term]) => term[0] === '@')]);
}

function startsOf({ table }: SymbolGraph): string[] {
  return [table.entry ?? '', ...table.loadedFiles];
}

function loadOrder(graph: SymbolGraph): Step[] {
  const { files, names } = graph;
  const steps = new Set<Step>();
  const entered = new Set<FileSymbols>();
  const enter = (file: FileSymbols | undefined): void => {
    if (!file || entered.has(file)) return;
    entered.add(file);
    const own = file.symbols.filter(runsOnLoad).sort((a, b) => a.unit.line - b.unit.line);
    for (const [term, line] of file.source.outline.loadOrder ?? []) {
      while (own[0] && own[0].unit.line < line) steps.add(own.shift() as Sym);
      const { 0: root = '', 1: member } = stepsOf(term);
      for (const module of names.root(file, root)) {
        if (module.kind === 'external' && !module.name.startsWith('node:')) steps.add(module.name);
        if (module.kind !== 'module') continue;
        enter(module.file);
        for (const inner of member ? names.member(module, member) : []) if (inner.kind === 'module') enter(inner.file);
      }
    }
    for (const symbol of own) steps.add(symbol);
  };
  for (const path of startsOf(graph)) enter(files.get(path));
  return [...steps];
}

function runsOnLoad(symbol: Sym): boolean {
  const { kind, name, refs } = symbol.unit;
  return kind === 'effect' || (isDeclaredOnLoad(symbol) && refs.length > 0 && !name.includes('/'));
}

function placesWrittenBy(graph: SymbolGraph, symbol: Sym): Place[] {
  const { loading } = graph;
  return loading
    .codeOf(symbol)
    .flatMap((code) => loading.effectsOf(code).flatMap((term) => placesOf(graph, code, term)));
}

function placesReadBy(graph: SymbolGraph, symbol: Sym): Set<Place> {
  return new Set(
    graph.loading.codeOf(symbol).flatMap((code) => code.unit.refs.flatMap((term) => placesOf(graph, code, term))),
  );
}

function placesOf(graph: SymbolGraph, { file }: Sym, term: Term): Place[] {
  if (file.traits.library?.environment?.test(dottedName(term))) return [ENVIRONMENT];
  const steps = stepsOf(term);
  const values = steps.flatMap((_, index) => (index < 4 ? graph.linker.valuesOf(file, steps.slice(0, index + 1)) : []));
  const variables = symbolsAmong(values).filter((symbol) => isVariable(symbol) || symbol.unit.kind === 'object');
  const [root] = values;
  if (root?.kind !== 'external') return variables;
  // A package is one place. Of the globals, `global.limit` is the same as `limit`.
  return [
    root.depth === 0 ? root.name : (steps[1] ?? root.name),
    ...(steps.length === 1 ? [] : [root.name]).filter((name) => !/^(global|globalThis|process)$/.test(name)),
  ];
}
