const FRAME = /^\s+at \S.*(?::\d+\)?|\)|<anonymous>)(?: \{)?$/;
const KEPT_FRAMES = 2;

/** Node prints an error's message first, so a long trace would push it out of the end of a log. */
export function shortenTraces(log: string): string {
  let depth = 0;
  const lines = log.split('\n').flatMap((line) => {
    depth = FRAME.test(line.trimEnd()) ? depth + 1 : 0;
    if (depth <= KEPT_FRAMES) return line;
    return depth === KEPT_FRAMES + 1 ? '    ...' : [];
  });
  return lines.join('\n');
}
