/** The ways to write one segment of a path. An optional one may be written as ''. */
export type Segment = readonly string[];

const MAX_VARIANTS = 64;

/** Every path that the segments spell, the shortest first. */
export function pathsOf(segments: readonly Segment[]): string[] {
  return segments
    .reduce<string[]>(
      (paths, ways) =>
        paths.flatMap((path) => ways.map((way) => (way === '' ? path : `${path}/${way}`))).slice(-MAX_VARIANTS),
      [''],
    )
    .map((path) => path || '/');
}

export function isGroup(name: string): boolean {
  return /^\(.*\)$/.test(name);
}

/** A file or folder name as Next.js, Nuxt and SvelteKit spell it: `[id]`, `[[id]]`, `[...rest]`, `[id=matcher]`. */
export function bracketSegment(name: string): Segment {
  if (isGroup(name)) return [''];
  const optional = /\[\[([^\]]*)\]\]/.exec(name);
  if (optional) return ['', `[${optional[1]}]`].flatMap((way) => bracketSegment(name.replace(optional[0], () => way)));
  return [
    name
      .replace(/\[[xu]\+([\da-f]{2,6})\]/gi, (_, code: string) =>
        String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff)),
      )
      .replace(/\[\.\.\.([^\]=]*)[^\]]*\]/g, (_, rest: string) => `{${rest || 'path'}:path}`)
      .replace(/\[([^\]=]*)[^\]]*\]/g, '{$1}'),
  ];
}

/** A path as React Router and Vue Router spell it: `:id`, `:id?`, `word?`, `*`, `:rest(.*)*`. */
export function colonPaths(path: string): string[] {
  return pathsOf(
    path.split('/').map((segment): Segment => {
      const spelt = segment
        .replace(/\?$/, '')
        .replace(/^\*$/, '{path:path}')
        .replace(/(?<!\{path):([\w-]+)(\([^)]*\))?([*+])?/g, (_, name: string, pattern?: string, repeats?: string) =>
          repeats || pattern === '(.*)' ? `{${name}:path}` : `{${name}}`,
        );
      return segment.endsWith('?') ? ['', spelt] : [spelt];
    }),
  );
}

/** A path without the first of `extensions` that it ends in. Undefined where it ends in none. */
export function withoutExtension(file: string, extensions: readonly string[]): string | undefined {
  const extension = extensions.find((candidate) => file.endsWith(`.${candidate}`));
  return extension === undefined || file.endsWith('.d.ts') ? undefined : file.slice(0, -extension.length - 1);
}
