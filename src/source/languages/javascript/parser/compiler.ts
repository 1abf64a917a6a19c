import type { ts as TypeScript } from 'ts-morph';
import { requireTypeScript, requireTypeScriptParser } from '../../../../support/typescript.js';
import type { Lines } from '../../../syntax/summary.js';

/** ts-morph's compiler. We read raw nodes, which is several times faster than its wrappers. */
export let ts: typeof TypeScript;

/** After this, `ts` has the members that the files of this folder name. The build looks for them here. */
export function loadSyntax(): void {
  ts ??= requireTypeScriptParser() as typeof TypeScript;
}

/** After this, `ts` has all members. */
export function loadCompiler(): void {
  ts = requireTypeScript() as typeof TypeScript;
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
