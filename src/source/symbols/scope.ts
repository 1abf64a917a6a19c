import type { Link } from '../syntax/linkage.js';
import type { Call, Expression, Pattern, Statement } from '../syntax/summary.js';
import { flatten, lastName } from '../syntax/walk.js';
import type { OutlineRules } from './rules.js';
import { ANY_MEMBER, BUILTIN, CALL, extend, INSTANCE, moduleTerm, SUPER, UNKNOWN, type Term } from './terms.js';

/** `Optional[T]` and its kin hold a T. */
const TRANSPARENT_TYPES = new Set(['Optional', 'Annotated', 'Final', 'ClassVar']);

/** Says what names and expressions stand for at one place in a file. */
export class TermScope {
  private readonly names = new Map<string, Term | (() => Term)>();

  constructor(
    readonly rules: OutlineRules,
    private readonly parent?: TermScope,
  ) {}

  child(): TermScope {
    return new TermScope(this.rules, this);
  }

  /** The statements whose declarations belong to the scope of `body`. */
  statementsOf(body: readonly Statement[]): readonly Statement[] {
    return this.rules.scoping === 'function' ? flatten(body) : body;
  }

  /** Whether the declarations in a statement's branches belong to this scope. */
  reachesInto(statement: Statement): boolean {
    const branches = ['if', 'try', 'block'].includes(statement.kind);
    return branches && this.rules.scoping === 'function' && !this.rules.isScriptGuard?.(statement);
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  /** A function is asked when the name is first used, because it may use names that are bound later. */
  bind(name: string, term: Term | (() => Term)): void {
    this.names.set(name, term);
  }

  /** A name that nothing binds is its own root: it comes from `import *`, or from the language. */
  lookUp(name: string): Term {
    const bound = this.names.get(name);
    if (bound === undefined) return this.parent?.lookUp(name) ?? name;
    if (typeof bound === 'string') return bound;
    this.names.set(name, UNKNOWN);
    const term = bound();
    this.names.set(name, term);
    return term;
  }

  termOf(node: Expression): Term {
    switch (node.kind) {
      case 'name':
        return this.lookUp(node.name);
      case 'member':
        return extend(this.termOf(node.object), node.name);
      case 'index':
        return this.rules.indexing === 'item' ? UNKNOWN : this.memberBy(node.object, node.index);
      case 'call':
        return this.resultOf(node);
      case 'dynamicImport':
        return importOf(node.from);
      case 'unary':
        return node.operator === 'await' ? this.termOf(node.value) : UNKNOWN;
      case 'literal':
        return node.value === undefined || node.value === null ? UNKNOWN : BUILTIN;
      case 'object':
        return this.rules.indexing === 'item' ? BUILTIN : UNKNOWN;
      case 'template':
      case 'regex':
      case 'list':
      case 'comprehension':
        return BUILTIN;
      default:
        return UNKNOWN;
    }
  }

  /** What a variable with this annotation holds. */
  instanceOf(type: Expression): Term {
    if (type.kind === 'binary' && type.operator === '|') {
      const [only, ...others] = [type.left, type.right].filter(({ kind }) => kind !== 'literal');
      return only && others.length === 0 ? this.instanceOf(only) : UNKNOWN;
    }
    if (type.kind === 'index') {
      if (!TRANSPARENT_TYPES.has(lastName(type.object) ?? '')) return this.instanceOf(type.object);
      const first = type.index.kind === 'list' ? type.index.items[0] : type.index;
      return first && first.kind !== 'spread' ? this.instanceOf(first) : UNKNOWN;
    }
    if (type.kind !== 'name' && type.kind !== 'member') return UNKNOWN;
    return this.isBuiltinType(type) ? BUILTIN : extend(this.termOf(type), INSTANCE);
  }

  /** By its annotation, or else its value. */
  heldBy({ type, value }: { type?: Expression; value?: Expression }): Term {
    return type ? this.instanceOf(type) : value ? this.termOf(value) : UNKNOWN;
  }

  private isBuiltinType(node: Expression): boolean {
    const { names, module } = this.rules.builtinTypes;
    if (node.kind !== 'name' || !names.has(node.name)) return false;
    return [node.name, module && linkTerm({ from: module, member: node.name })].includes(this.lookUp(node.name));
  }

  private memberBy(object: Expression, key: Expression): Term {
    if (key.kind !== 'literal') return extend(this.termOf(object), ANY_MEMBER);
    return typeof key.value === 'string' ? extend(this.termOf(object), key.value) : UNKNOWN;
  }

  private resultOf({ callee, args }: Call): Term {
    const [first, second] = args.filter((argument) => argument.kind !== 'spread');
    const name = lastName(callee);
    if (first && this.rules.loadsModule(callee)) return importOf(first);
    if (name && name === this.rules.memberFunction && first && second) return this.memberBy(first, second);
    if (name === 'super' && this.rules.receiver === 'first-parameter') return this.lookUp('super');
    return this.isBuiltinType(callee) ? BUILTIN : extend(this.termOf(callee), CALL);
  }

  /** Inside a method of the class, or a property of the object, that `owner` names. */
  bindReceiver(name: string, owner: Term | undefined, isClass: boolean): void {
    this.bind(name, owner === undefined ? UNKNOWN : isClass ? extend(owner, INSTANCE) : owner);
    this.bind('super', owner !== undefined && isClass ? extend(owner, SUPER) : UNKNOWN);
  }
}

function importOf(specifier: Expression): Term {
  return specifier.kind === 'literal' && typeof specifier.value === 'string' ? moduleTerm(specifier.value) : UNKNOWN;
}

export function linkTerm({ from, member }: Link): Term {
  return member === undefined ? moduleTerm(from) : extend(moduleTerm(from), member);
}

/** The names that a pattern binds, each with its part of the value `whole`. */
export function bindingsOf(pattern: Pattern, whole: Term = UNKNOWN): [name: string, term: Term][] {
  switch (pattern.kind) {
    case 'name':
      return [[pattern.name, whole]];
    case 'listPattern':
      return pattern.items.flatMap((item) => (item ? bindingsOf(item.target) : []));
    case 'objectPattern':
      return pattern.properties.flatMap(({ key, target, default: fallback }) =>
        bindingsOf(target, key?.kind === 'literal' && !fallback ? extend(whole, String(key.value)) : UNKNOWN),
      );
    default:
      return [];
  }
}
