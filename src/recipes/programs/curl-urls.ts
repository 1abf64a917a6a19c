// What curl makes of a URL before it sends it.
import { UNKNOWN_PART } from '../../routes/match.js';

const MAX_URLS = 100;

/** `{a,c}` gives each of them, and `[1-9]` a part that varies. */
export function expandGlobs(url: string): string[] {
  const pieces = url
    .replace(/(?<!\\)\[(?:\d+-\d+|[a-z]-[a-z])(?::\d+)?\]/gi, UNKNOWN_PART)
    .split(/(?<!\\)\{([^{}]*)\}/);
  return pieces.reduce(
    (urls, piece, index) => {
      const options = index % 2 === 0 ? [piece.replace(/\\([[\]{}])/g, '$1')] : piece.split(',');
      const bounded = urls.length * options.length > MAX_URLS ? [UNKNOWN_PART] : options;
      return urls.flatMap((start) => bounded.map((option) => start + option));
    },
    [''],
  );
}

/** RFC 3986, 5.2.4. */
export function withoutDotSegments(path: string): string {
  const kept: string[] = [];
  const segments = path.split('/').slice(1);
  for (const [index, segment] of segments.entries()) {
    if (segment === '..') kept.pop();
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (index === segments.length - 1) kept.push('');
  }
  return `/${kept.join('/')}`;
}
