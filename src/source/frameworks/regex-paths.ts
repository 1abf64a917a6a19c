// Regular expressions as path templates, for routers that match with them.
import { unique } from '../../support/collections.js';
import { MAX_VARIANTS } from './paths.js';

type Atom =
  | { kind: 'text'; text: string }
  /** A class of characters. */
  | { kind: 'set'; hasSlash: boolean }
  | { kind: 'group'; name?: string; alternatives: Piece[][] }
  /** An anchor, a look-around or a flag: it takes no character. */
  | { kind: 'assertion' };

interface Piece {
  atom: Atom;
  repeat: 'once' | 'optional' | 'many';
}

const GROUP_START = /^\((?:\?P?<(\w+)>|(\?<?[=!])|\?[a-z-]*:|(\?[a-z]+(?=\)))|\?P=(\w+))?/;
const CHARACTER_CLASS = /^\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]/s;
const QUANTIFIER = /^(?:[?*+]|\{\d*,?\d*\})[?+]?/;
const ANY = /^\.[*+{]/;

class RegexReader {
  constructor(private rest: string) {}

  alternatives(): Piece[][] {
    const alternatives: Piece[][] = [[]];
    while (this.rest !== '' && !this.take(/^\)/)) {
      if (this.take(/^\|/)) alternatives.push([]);
      else alternatives.at(-1)?.push({ atom: this.atom(), repeat: this.repeat() });
    }
    return alternatives;
  }

  private atom(): Atom {
    const group = this.take(GROUP_START);
    if (group) {
      const [, name, lookAround, flag, repeated] = group;
      const alternatives = this.alternatives();
      return lookAround || flag ? { kind: 'assertion' } : { kind: 'group', name: name ?? repeated, alternatives };
    }
    if (this.take(/^(?:[$^]|\\[AbBzZ])/)) return { kind: 'assertion' };
    // A dot that is not repeated is nearly always meant as itself, as in `robots.txt`.
    const set = this.take(CHARACTER_CLASS) ?? this.take(/^\\[dDsSwW]/) ?? (ANY.test(this.rest) && this.take(/^\./));
    if (set) return { kind: 'set', hasSlash: setHasSlash(set[0]) };
    return { kind: 'text', text: this.take(/^\\?(.)/s)?.[1] ?? '' };
  }

  private repeat(): Piece['repeat'] {
    const quantifier = this.take(QUANTIFIER)?.[0];
    if (quantifier === undefined) return 'once';
    return quantifier.startsWith('?') ? 'optional' : 'many';
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.rest);
    if (match) this.rest = this.rest.slice(match[0].length);
    return match;
  }
}

function setHasSlash(set: string): boolean {
  try {
    return new RegExp(set.replace(/\[:\w+:\]/g, 'a')).test('/');
  } catch {
    return false;
  }
}

function someAtom(atom: Atom, test: (atom: Atom) => boolean): boolean {
  if (test(atom)) return true;
  return atom.kind === 'group' && atom.alternatives.flat().some((piece) => someAtom(piece.atom, test));
}

function takesSlash(atom: Atom): boolean {
  return someAtom(atom, (part) => (part.kind === 'set' ? part.hasSlash : part.kind === 'text' && part.text === '/'));
}

/** Whether a parameter with this pattern can span segments. */
export function canMatchSlash(pattern: string): boolean {
  return takesSlash({ kind: 'group', alternatives: new RegexReader(pattern).alternatives() });
}

function parameter(name: string | undefined, isCatchAll: boolean): string {
  return isCatchAll ? `{${name ?? 'path'}:path}` : `{${name ?? 'arg'}}`;
}

function spellAtom(atom: Atom): string[] {
  if (atom.kind === 'assertion') return [''];
  if (atom.kind === 'text') return [atom.text];
  if (atom.kind === 'set') return [parameter(undefined, atom.hasSlash)];
  return atom.name === undefined ? atom.alternatives.flatMap(spell) : [parameter(atom.name, takesSlash(atom))];
}

function spellPiece({ atom, repeat }: Piece): string[] {
  if (repeat === 'once') return spellAtom(atom);
  if (repeat === 'optional') return ['', ...spellAtom(atom)];
  const isNamed = someAtom(atom, (part) => part.kind === 'group' && part.name !== undefined);
  if (isNamed || (atom.kind === 'text' && atom.text === '/')) return spellAtom(atom);
  return [parameter(undefined, takesSlash(atom))];
}

function spell(pieces: readonly Piece[]): string[] {
  return pieces.reduce(
    (starts, piece) => {
      const spellings = spellPiece(piece);
      return starts.flatMap((start) => spellings.map((spelling) => start + spelling)).slice(0, MAX_VARIANTS);
    },
    [''],
  );
}

/** An optional part gives two templates, and a group that can match `/` is a catch-all. */
export function regexTemplates(pattern: string): string[] {
  const templates = new RegexReader(pattern).alternatives().flatMap(spell);
  const joinUnnamed = (run: string): string => parameter(undefined, run.includes(':path}'));
  return unique(templates.map((template) => template.replace(/(?:\{arg\}|\{path:path\}){2,}/g, joinUnnamed)));
}
