import type { ClassExpression, FunctionExpression, Lines } from '../syntax/summary.js';
import { metadataOf } from './members.js';
import { Mentions } from './mentions.js';
import { rangeKey, type Sites, type Unit } from './model.js';
import { References, type Splitter } from './references.js';
import type { TermScope } from './scope.js';
import type { Hasher } from './syntax.js';
import { innerTerm, isInner, specifierOf, stepsOf, UNKNOWN, type Term } from './terms.js';

export type Head = Pick<Unit, 'kind' | 'name'> & Partial<Unit>;

const RETURNING = new Set<Unit['kind']>(['function', 'method', 'closure']);

/** The units of one file, as they are made. */
export class Units {
  readonly list: Unit[] = [];
  /** Those being read, innermost last. */
  private readonly open: { index: number; mentions: Mentions }[] = [];

  private capturer?: Term;

  constructor(
    readonly splitter: Splitter,
    readonly sites: Sites,
    readonly hasher: Hasher,
  ) {}

  get current(): Unit | undefined {
    return this.list[this.open.at(-1)?.index ?? -1];
  }

  /** Adds a unit whose hash covers `parts`, and gives its index. */
  add(head: Head, { line, endLine }: Lines, parts: unknown, read?: (refs: References) => void): number {
    const around = this.open.at(-1);
    const unit: Unit = { ...head, line, endLine, hash: '', refs: [] };
    if (unit.sites?.length === 0) unit.sites = undefined;
    if (unit.id !== undefined) unit.within = around?.index;
    const index = this.list.push(unit) - 1;
    const closure = unit.kind === 'closure' && unit.id !== undefined ? innerTerm(unit.id) : this.capturer;
    this.capturer = undefined;
    const mentions = new Mentions(around?.mentions, closure);
    this.open.push({ index, mentions });
    read?.(new References(this.splitter, mentions));
    this.open.pop();

    Object.assign(unit, mentions.facts());
    const [result, ...others] = mentions.results;
    // The very function or object that is returned says more than `Callable` or an interface does.
    const isExact = result !== undefined && isInner(result) && stepsOf(result).length === 1;
    // Any other result counts only where no type is stated, and no decorator may give something else.
    const isInferred = unit.type === undefined && !unit.decorators?.length;
    if (RETURNING.has(unit.kind) && others.length === 0 && (isExact || isInferred)) unit.type = result;
    if (unit.type === UNKNOWN) unit.type = undefined;
    if (mentions.annotations.size > 0 && (unit.kind === 'function' || unit.kind === 'closure' || unit.sites))
      unit.annotations = [...mentions.annotations];
    for (const term of [...unit.refs, ...(unit.annotations ?? [])]) {
      const specifier = specifierOf(stepsOf(term)[0] ?? '');
      if (specifier !== undefined) this.splitter.noteImport(specifier);
    }
    unit.hash = this.hasher.hash([parts, ...mentions.absent]);
    return index;
  }

  /** The unit that `make` adds is a part of `object`, which so holds what the unit captures. */
  capturing(object: Term, make: () => void): void {
    this.capturer = object;
    make();
  }

  remove(index: number): void {
    this.list.splice(index, 1);
    for (const unit of this.list.slice(index)) {
      for (const key of ['owner', 'within'] as const) {
        const place = unit[key];
        if (place !== undefined && place >= index) unit[key] = place === index ? undefined : place - 1;
      }
    }
  }

  /** The name of something inside the unit that is being read. */
  innerName(name: string): string {
    return `${this.current?.name ?? ''}/${name}`;
  }

  /** The ranges that are this function or class, or one of its decorators. */
  sitesOf(node: FunctionExpression | ClassExpression): string[] {
    const own = rangeKey(node);
    const decorators = (node.decorators ?? []).flatMap((decorator) =>
      decorator.kind === 'call' ? rangeKey(decorator) : [],
    );
    const calls = node.decorators ? [own, ...decorators].filter((key) => this.sites.calls.includes(key)) : [];
    // Its decorators' calls are part of it, whichever range the table names.
    const found = [...calls, ...this.sites.handlers.filter((key) => key === own)];
    return found.length > 0 ? [...new Set([...found, ...decorators])] : [];
  }
}

/** A method with the types that its decorators can see. */
export function withMetadata(node: FunctionExpression, scope: TermScope): unknown {
  const isDecorated = node.decorators ?? node.parameters.some(({ decorators }) => decorators);
  return isDecorated ? [node, metadataOf(node.parameters, scope)] : node;
}
