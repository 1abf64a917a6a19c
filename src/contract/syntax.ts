import { UsageError, messageOf } from '../support/errors.js';

/** A JSON or YAML file. */
export interface ParsedFile {
  value: unknown;
  /** The line of the deepest of these nested keys that exists. */
  lineOf(keys: readonly string[]): number;
}

export async function parseFile(name: string, text: string): Promise<ParsedFile> {
  return /\.json$/i.test(name) ? parseJson(name, text) : (await import('./yaml-syntax.js')).parseYaml(name, text);
}

function parseJson(name: string, text: string): ParsedFile {
  let lines: KeyLines | undefined;
  const lineOf = (keys: readonly string[]): number => {
    let node = (lines ??= indexKeys(text));
    for (const key of keys) {
      const child = node.children.get(key);
      if (!child) break;
      node = child;
    }
    return node.line;
  };
  try {
    return { value: JSON.parse(text), lineOf };
  } catch (error) {
    const offset = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = offset === undefined ? '' : `:${text.slice(0, Number(offset)).split('\n').length}`;
    throw new UsageError(`${name}${line} is not valid JSON: ${messageOf(error)}`, 'mend it, or generate it again');
  }
}

interface KeyLines {
  line: number;
  children: Map<string, KeyLines>;
}

/** `text` is valid JSON. The YAML parser would give positions too, at fifty times the cost. */
function indexKeys(text: string): KeyLines {
  const root: KeyLines = { line: 1, children: new Map() };
  const open: KeyLines[] = [];
  let [line, latest, lastString] = [1, root, '""'];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:\n]/g)) {
    if (token === '\n') line++;
    else if (token === '{' || token === '[') open.push(latest);
    else if (token === '}' || token === ']') latest = open.pop() ?? root;
    else if (token !== ':') lastString = token;
    else open.at(-1)?.children.set(JSON.parse(lastString) as string, (latest = { line, children: new Map() }));
  }
  return root;
}
