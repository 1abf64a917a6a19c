import type { Link } from '../../syntax/linkage.js';

const GAP = String.raw`(?:\s|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|//.*\n)*`;
const SPECIFIER = String.raw`['"\x60]([^'"\x60\n]+)`;
/** Only a plain list of names is read as one. Any other import counts as one of the whole module. */
const NAMED = String.raw`(?:import|export)\s*(type\s*)?\{([\w\s,$]*)\}\s*from\s*${SPECIFIER}`;
const WHOLE = String.raw`(?:from|import|require)${GAP}(?:\(${GAP})?${SPECIFIER}`;
const IMPORT = new RegExp(String.raw`\b(?:${NAMED}|${WHOLE})`, 'g');

export function scanImports(text: string): Link[] {
  return [...text.matchAll(IMPORT)].flatMap(([, isType, list = '', source, whole]): Link[] => {
    const from = source ?? whole ?? '';
    const members = list.split(',').flatMap((item) => /[\w$]+/.exec(item)?.[0] ?? []);
    if (isType) return [];
    return members.length === 0 ? [{ from }] : members.map((member) => ({ from, member }));
  });
}
