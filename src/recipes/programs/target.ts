/** A request's target as its path and the names of its query parameters. */
export function splitTarget(target: string): { path: string; query: string[] } {
  const [, path = '', query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(target) ?? [];
  return { path, query: query.split('&').flatMap((pair) => pair.split('=')[0] || []) };
}
