// The tables of `*` patterns in tsconfig's `paths` and in a manifest's `imports` and `exports`.
import { isRecord } from '../../../support/collections.js';

const NODE_CONDITIONS = ['node', 'node-addons', 'module-sync', 'import', 'require', 'default'];
/** They may name the source of a target that is not built yet. */
const SOURCE_CONDITION = /source|^(development|dev|types|typescript|ts|module|bun)$/;

/** The targets of the most specific pattern that matches: first those that Node would take, then hints at their source. */
export function targetsFor(table: unknown, specifier: string, customConditions: readonly string[] = []): string[] {
  const weight = (pattern: string): number =>
    pattern.includes('*') ? pattern.indexOf('*') + pattern.length / 1e4 : Infinity;
  const patterns = Object.entries(isRecord(table) ? table : {}).sort(([a], [b]) => weight(b) - weight(a) || 0);
  for (const [pattern, target] of patterns) {
    const [before = '', after] = pattern.split('*');
    const end = specifier.length - (after?.length ?? 0);
    const matches =
      after === undefined
        ? pattern === specifier
        : end >= before.length && specifier.startsWith(before) && specifier.endsWith(after);
    if (!matches) continue;
    const isActive = (condition: string): boolean =>
      NODE_CONDITIONS.includes(condition) || customConditions.includes(condition);
    return [
      ...leaves(target, isActive),
      ...leaves(target, (condition) => isActive(condition) || SOURCE_CONDITION.test(condition)),
    ].map((path) => path.replaceAll('*', () => specifier.slice(before.length, end)));
  }
  return [];
}

/** `exports` may leave out the subpath where there is only the package itself. */
export function bySubpath(exports: unknown): unknown {
  return isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.')) ? exports : { '.': exports };
}

function leaves(target: unknown, holds: (condition: string) => boolean): string[] {
  if (typeof target === 'string') return [target];
  if (Array.isArray(target)) return target.flatMap((item) => leaves(item, holds));
  return Object.entries(isRecord(target) ? target : {}).flatMap(([condition, inner]) =>
    holds(condition) ? leaves(inner, holds) : [],
  );
}
