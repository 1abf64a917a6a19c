import type { Family } from '../src/map/model.js';
import type { Tree } from '../src/repo/tree.js';
import type { Span } from '../src/support/position.js';
import { insertAfter } from '../src/lint/edits.js';
import { lineReader } from '../src/lint/lines.js';
import type { Edit } from '../src/lint/rule.js';

/** Adds an entry after the last one of a header line. Undefined where there is none, or backticks cannot hold it. */
export function appendEntry(
  tree: Tree,
  { file }: Family,
  entries: readonly { span: Span }[],
  entry: string,
): Edit[] | undefined {
  const last = entries.at(-1)?.span;
  if (!last || /[`\n]/.test(entry)) return undefined;
  const rest = lineReader(tree)({ file, line: last.endLine })?.slice(last.endColumn - 1) ?? '';
  // An entry's span ends inside its backticks, and a remark in brackets belongs to it.
  const tail = /^(?:[^`]*?`)?(?: \([^)]*\))?/.exec(rest)?.[0] ?? '';
  return [insertAfter(file, { ...last, endColumn: last.endColumn + tail.length }, `, \`${entry}\``)];
}
