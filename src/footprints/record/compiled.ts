// A script as V8 ran it, and the way from its offsets back to its sources.
import { AnyMap, decodedMappings, type SourceMapSegment } from '@jridgewell/trace-mapping';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { CompiledText } from '../../recorders/protocol.js';

const MAP_COMMENT = /^[ \t]*\/\/[#@] sourceMappingURL=(\S+)[ \t]*\r?$/gm;

export interface Source {
  /** Absolute, or as a bundler's own scheme has it: `src/app.ts` for `webpack://api/./src/app.ts`. */
  path: string;
  /** What the compiler saw, where the map says. */
  content?: string;
}

/** From `offset` on, the script's text comes from this line of one of its sources. */
export interface Stretch {
  offset: number;
  source: number;
  line: number;
}

export interface Script {
  sources: Source[];
  /** In order. Without a source map there is one for each line. */
  stretches: Stretch[];
  isMapped: boolean;
}

export function readScript(path: string, compiled: CompiledText | undefined): Script {
  if (compiled && 'map' in compiled) return mapped(compiled.lineLengths, compiled.map, pathToFileURL(path));
  const text = compiled?.text ?? readFileSync(path, 'utf8');
  const map = sourceMapOf(text, path);
  if (map) return mapped(lineLengths(text), map.json, map.url);
  const lengths = lineLengths(text);
  // A loader that only blanks out types leaves each line where it was.
  if (compiled && lineLengths(text.trimEnd()).length !== lineLengths(withoutTrailer(path, text)).length)
    throw new Error('a loader changed it, and left no source map');
  const stretches = lineStarts(lengths).map((offset, index) => ({ offset, source: 0, line: index + 1 }));
  return { sources: [{ path }], stretches, isMapped: false };
}

/** The file's text, with the comment that names it if the loader added one. */
function withoutTrailer(path: string, compiled: string): string {
  return (readFileSync(path, 'utf8') + (/\n\n\/\/# sourceURL=.*$/.exec(compiled)?.[0] ?? '')).trimEnd();
}

function sourceMapOf(text: string, path: string): { json: string; url: URL } | undefined {
  const [, named] = [...text.matchAll(MAP_COMMENT)].at(-1) ?? [];
  const script = pathToFileURL(path);
  if (named?.startsWith('data:')) {
    const data = named.slice(named.indexOf(',') + 1);
    const json = named.includes(';base64,') ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data);
    return { json, url: script };
  }
  const url = named === undefined ? pathToFileURL(`${path}.map`) : new URL(named, script);
  return url.protocol === 'file:' && existsSync(url) ? { json: readFileSync(url, 'utf8'), url } : undefined;
}

function mapped(lengths: readonly number[], json: string | object, url: URL): Script {
  const map = new AnyMap(json as string, url.href);
  const starts = lineStarts(lengths);
  const stretchOf = (line: number, [column, source, sourceLine = 0]: SourceMapSegment): Stretch[] =>
    source === undefined ? [] : [{ offset: (starts[line] ?? Infinity) + column, source, line: sourceLine + 1 }];
  return {
    sources: map.resolvedSources.map((source, index) => ({
      path: source.startsWith('file:') ? fileURLToPath(source) : source.replace(/^[\w-]+:\/\/[^/]*\//, ''),
      content: map.sourcesContent?.[index] ?? undefined,
    })),
    stretches: decodedMappings(map).flatMap((segments, line) => segments.flatMap((one) => stretchOf(line, one))),
    isMapped: true,
  };
}

/** JavaScript's lines, each without the last character of its break. */
function lineLengths(text: string): number[] {
  return text.split(/\r(?!\n)|[\n\u2028\u2029]/).map(({ length }) => length);
}

function lineStarts(lengths: readonly number[]): number[] {
  let next = 0;
  return lengths.map((length) => (next += length + 1) - length - 1);
}
