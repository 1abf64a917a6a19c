import { languageOf } from '../../source/languages/index.js';
import { javascript } from '../../source/languages/javascript/index.js';
import { memberName, type Unit } from '../../source/symbols/model.js';
import type { SymbolRules } from '../../source/symbols/rules.js';
import { innerTerm, type Term } from '../../source/symbols/terms.js';
import type { Resolution } from '../../source/syntax/linkage.js';
import { getOrCreate } from '../../support/collections.js';
import type { ServerFile } from './files.js';

/** A unit of one version of the server: a node of the graph. */
export interface Sym {
  /** Its place among all symbols of its version. */
  readonly id: number;
  readonly file: FileSymbols;
  readonly unit: Unit;
  /** A member's is without that of its owner. */
  readonly name: string;
  /** The class or object that it is a member of. */
  readonly owner?: Sym;
  members?: Map<string, Sym[]>;
}

/** A file's units, and its names. A name has several units where it is declared more than once. */
export class FileSymbols {
  readonly path: string;
  readonly traits: SymbolRules;
  readonly symbols: Sym[] = [];
  readonly declared = new Map<string, Sym[]>();
  readonly exports = new Map<string, Term[]>();
  readonly imports: Map<string, Resolution>;

  constructor(
    readonly source: ServerFile,
    firstId: number,
  ) {
    this.path = source.path;
    // A file that no language reads has one export, its content, as a JavaScript bundler would give it.
    this.traits = (languageOf(source.path) ?? javascript).symbols;
    this.imports = new Map(source.imports);
    for (const [name, term] of source.outline.exports) getOrCreate(this.exports, name, () => []).push(term);
    for (const unit of source.outline.units) {
      const owner = unit.owner === undefined ? undefined : this.symbols[unit.owner];
      const name = owner ? memberName(unit, owner.unit) : unit.name;
      const symbol: Sym = { id: firstId + this.symbols.length, file: this, unit, name, owner, members: undefined };
      this.symbols.push(symbol);
      if (owner) getOrCreate((owner.members ??= new Map<string, Sym[]>()), name, () => []).push(symbol);
      else if (unit.id !== undefined) this.declared.set(innerTerm(unit.id), [symbol]);
      else if (unit.kind !== 'effect' && unit.kind !== 'site') getOrCreate(this.declared, name, () => []).push(symbol);
    }
  }
}

export function membersOf({ members }: Sym): Sym[] {
  return members ? [...members.values()].flat() : [];
}

/** Equal for the same declaration in two versions. */
export function identityOf({ file, unit }: Sym): string {
  return `${file.path}#${unit.name}`;
}
