import type { FunctionExpression, ModuleSummary } from './summary.js';

// Most of a summary is the bodies of functions that start-up never calls. In the cache each body is a text of its own,
// which is parsed only when somebody looks.

/** The file's top level, and then the body of each function. */
export type PackedSummary = Part[];

export interface Part {
  /** JSON, without the bodies of the functions in it. */
  text: string;
  /** Where each of those functions lies, and the part that is its body. */
  functions: [path: string[], body: number][];
}

type Node = Record<string, unknown>;

/** Takes the bodies out of `summary`, which is of no use afterwards. */
export function pack(summary: ModuleSummary): PackedSummary {
  const parts: Part[] = [];
  // A converter may put one node in several places.
  const bodies = new Map<Node, number>();
  const add = (root: unknown): number => {
    const part: Part = { text: '', functions: [] };
    const index = parts.push(part) - 1;
    const path: string[] = [];
    const visit = (node: Node): void => {
      if (node.kind === 'function' || node.kind === 'types') {
        if (!bodies.has(node)) bodies.set(node, add(node.body));
        node.body = undefined;
        part.functions.push([[...path], bodies.get(node) as number]);
      }
      for (const key of Object.keys(node)) {
        const child = node[key];
        if (typeof child !== 'object' || child === null) continue;
        path.push(key);
        visit(child as Node);
        path.pop();
      }
    };
    visit(root as Node);
    part.text = JSON.stringify(root);
    return index;
  };
  add(summary);
  return parts;
}

const packedBodies = new WeakMap<object, [PackedSummary, number]>();

/**
 * Tests the JSON of a function's body and of those inside it, without opening them. Whoever carries a result over an
 * edit must make the same test of the parts that stayed shut.
 */
export function someBodyText(node: FunctionExpression, test: (json: string) => boolean): boolean {
  const packed = packedBodies.get(node);
  if (!packed) return true;
  const [parts, own] = packed;
  const passes = (index: number): boolean => {
    const { text, functions } = parts[index] as Part;
    return test(text) || functions.some(([, inner]) => passes(inner));
  };
  return passes(own);
}

/** Adds to `opened` the index of each part that is looked at, now or later. */
export function unpack(parts: PackedSummary, opened: Set<number>): ModuleSummary {
  const open = (index: number): unknown => {
    opened.add(index);
    const { text, functions } = parts[index] as Part;
    const root = JSON.parse(text) as Node;
    for (const [path, part] of functions) {
      const node = path.reduce((parent, key) => parent[key] as Node, root);
      let body: unknown;
      packedBodies.set(node, [parts, part]);
      Object.defineProperty(node, 'body', { enumerable: true, get: () => (body ??= open(part)) });
    }
    return root;
  };
  return open(0) as ModuleSummary;
}
