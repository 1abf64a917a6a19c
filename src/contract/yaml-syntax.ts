import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { messageOf, UsageError } from '../support/errors.js';
import type { ParsedFile } from './syntax.js';

/** Documents reuse one error response in every operation, which the parser's default of 100 would refuse. */
const MAX_ALIASES = 10_000;

export function parseYaml(name: string, text: string): ParsedFile {
  const lines = new LineCounter();
  // The check for repeated keys is quadratic, and JSON has none either.
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true, uniqueKeys: false });
  const [error] = document.errors;
  if (error) {
    const { line } = lines.linePos(error.pos[0]);
    throw new UsageError(
      `${name}:${line} is not valid YAML: ${error.message}`,
      'mend it, or generate it again',
      `${name} is not valid YAML: ${error.message}`,
    );
  }

  const lineOf = (keys: readonly string[]): number => {
    let [node, offset]: [unknown, number] = [document.contents, 0];
    for (const name of keys) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === name) : undefined;
      if (!pair || !isScalar(pair.key)) break;
      [node, offset] = [pair.value, pair.key.range?.[0] ?? offset];
    }
    return lines.linePos(offset).line;
  };
  try {
    return { value: document.toJS({ maxAliasCount: MAX_ALIASES }), lineOf };
  } catch (error) {
    throw new UsageError(`${name} is not valid YAML: ${messageOf(error)}`);
  }
}
