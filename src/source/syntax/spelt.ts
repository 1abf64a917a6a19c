/**
 * A node with words of the source that none of its keys keeps, such as Go's `*` or the `async` of Python's `async for`.
 * They are there so that a change shows.
 */
export function spelt<T extends object>(node: T, words: string | false | undefined): T {
  return words ? { ...node, spelt: words + speltOn(node) } : node;
}

export function speltOn(node: object): string {
  return (node as { spelt?: string }).spelt ?? '';
}
