import type { ts as TypeScript } from 'ts-morph';
import { requireCompiled } from '../../../../support/compiled-require.js';
import type { Lines } from '../../../syntax/summary.js';

/** ts-morph's compiler. We read raw nodes, which is several times faster than its wrappers. */
export let ts: typeof TypeScript;

export function loadCompiler(cacheFolder: string | undefined): void {
  ts ??= (requireCompiled('ts-morph', cacheFolder) as { ts: typeof TypeScript }).ts;
}

export type File = TypeScript.SourceFile;

export function lineAt(position: number, file: File): number {
  return file.getLineAndCharacterOfPosition(position).line + 1;
}

export function linesOf(node: TypeScript.Node, file: File): Lines {
  return { line: lineAt(node.getStart(file), file), endLine: lineAt(node.end, file) };
}

export function hasModifier(node: TypeScript.Node, kind: TypeScript.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && node.modifiers?.some((modifier) => modifier.kind === kind) === true;
}
