import { languageOf } from '../../source/languages/index.js';
import type { FileKinds } from '../file-kinds.js';
import type { Sym } from '../graph/symbols.js';
import { includesIn, possibleIncluders } from './includes.js';
import { through, type Use } from './uses.js';
import type { WaysIn } from './ways-in.js';

/** A use, and whether it names the file as a template or only names a folder above it. */
interface Reader extends Use {
  by?: 'template' | 'folder';
}

/** What reads or runs a file, imports of the server aside. */
export function usesOfFile(ways: WaysIn, kinds: FileKinds, path: string): Use[] {
  // The server's own code is followed symbol by symbol.
  if (ways.graph.files.has(path) && languageOf(path)) return [];
  const readers = [...readersOf(ways, kinds, path), ...(languageOf(path) ? [] : includersOf(ways, kinds, path))];
  // A folder of templates is named once, to set up the engine. What is rendered from it says more.
  const isRendered = readers.some(({ by }) => by === 'template');
  return readers.filter(({ by }) => !(by === 'folder' && isRendered));
}

/** The server's code that names a source file by a path or a glob, and so may read it as text. */
export function usesOfText(ways: WaysIn, kinds: FileKinds, path: string): Use[] {
  return ways.namings
    .filter((naming) => naming.kind !== 'module' && naming.fit(path, kinds) === 'file')
    .flatMap((naming) => naming.uses())
    .filter(({ holder }) => 'symbol' in holder);
}

/** What starts the workers and scripts that run a symbol of the server. */
export function usesOfSymbol({ programs, graph }: WaysIn, symbol: Sym): Use[] {
  return programs
    .filter((program) => program.runs(symbol, graph))
    .flatMap(({ seeds, uses }) => uses.map((use) => viaSeed(seeds, symbol.file.path, use)));
}

function viaSeed(seeds: readonly string[], path: string, use: Use): Use {
  if (seeds.includes(path)) return use;
  return through(seeds.length > 1 ? `${seeds[0]} and others` : (seeds[0] as string), use);
}

function readersOf({ named, programs, namings }: WaysIn, kinds: FileKinds, path: string): Reader[] {
  const running = programs
    .filter(({ files }) => files.has(path))
    .flatMap(({ seeds, uses }) => uses.map((use) => viaSeed(seeds, path, use)));
  const naming = namings.flatMap((each) => {
    const fit = each.fit(path, kinds);
    const by = fit === 'folder' ? fit : fit === 'file' && each.kind === 'template' ? each.kind : undefined;
    return fit ? each.uses().map((use): Reader => ({ ...use, by, isLoose: fit === 'loose' })) : [];
  });
  return [...(named.get(path) ?? []), ...running, ...naming];
}

/** The readers of the files that include this one, at any depth. */
function includersOf(ways: WaysIn, kinds: FileKinds, path: string): Reader[] {
  const { tree } = ways.workspace;
  const candidates = possibleIncluders(tree, path).filter((file) => kinds.isInProject(file) && !kinds.isManifest(file));
  const readers = new Map(
    candidates.map((file) => [
      file,
      readersOf(ways, kinds, file).filter(({ by, isLoose }) => by !== 'folder' && !isLoose),
    ]),
  );
  // Only a file that something reads is opened, so a change to the docs reads none.
  const opened = new Set(candidates.filter((file) => readers.get(file)?.length));
  const includes = new Map<string, (path: string) => boolean>();
  for (const file of opened) {
    const test = includesIn(tree, file);
    includes.set(file, test);
    for (const included of candidates.filter(test)) opened.add(included);
  }
  const chains = new Map<string, string[]>([[path, []]]);
  for (const [included, chain] of chains) {
    for (const [file, test] of includes) if (!chains.has(file) && test(included)) chains.set(file, [...chain, file]);
  }
  return [...chains].flatMap(([file, chain]) =>
    (readers.get(file) ?? []).map((reader) => ({ ...reader, via: [...chain, ...reader.via] })),
  );
}
