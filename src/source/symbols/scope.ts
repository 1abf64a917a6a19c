import { getOrCreate } from '../../support/collections.js';
import type { Link } from '../syntax/linkage.js';
import type { Call, Expression, Pattern, Statement } from '../syntax/summary.js';
import { flatten, lastName, textIn } from '../syntax/walk.js';
import type { Mentions } from './mentions.js';
import type { OutlineRules } from './rules.js';
import { rootOf } from './syntax.js';
import {
  ANY_MEMBER,
  BUILTIN,
  CALL,
  endsWith,
  extend,
  innerTerm,
  INSTANCE,
  ITEM,
  moduleTerm,
  OWN_MODULE,
  PARTIAL,
  SUPER,
  textTerm,
  UNKNOWN,
  type Term,
} from './terms.js';

/** What is known of a function's own variable, besides its term. */
export interface Local {
  /** It is a parameter or a closure of that unit, or a part of one. */
  of?: { unit: Mentions; what: Term };
  /** Changing its object changes nothing that other code has. */
  isOwn?: boolean;
  /** It is imported as a type alone. */
  isType?: boolean;
  /** For a method's receiver: the fields of which that holds. */
  ownFields?: ReadonlySet<string>;
  /** It is the `this` of that unit, which is no class's method. */
  receiverOf?: Mentions;
  /** It holds the name of a data field of the object that has this name. */
  namesFieldOf?: string;
}

export interface Annotated {
  type?: Expression;
  stated?: Expression;
}

/** Says what names and expressions stand for at one place in a file. */
export class TermScope {
  private readonly names = new Map<string, Term | (() => Term)>();
  private locals?: Map<string, Local>;
  private readonly ids: Map<object, number>;

  constructor(
    readonly rules: OutlineRules,
    private readonly parent?: TermScope,
  ) {
    this.ids = parent?.ids ?? new Map<object, number>();
  }

  child(): TermScope {
    return new TermScope(this.rules, this);
  }

  /** The number that a function or an object has in terms, should it become a unit. */
  idOf(node: object): number {
    return getOrCreate(this.ids, node, () => this.ids.size);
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
  bind(name: string, term: Term | (() => Term), local?: Local): void {
    this.names.set(name, term);
    if (local) (this.locals ??= new Map()).set(name, local);
  }

  localOf(name: string): Local | undefined {
    return this.names.has(name) ? this.locals?.get(name) : this.parent?.localOf(name);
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
    if (this.rules.isOwnExports?.(node) && !this.localOf(rootOf(node) ?? '')) return OWN_MODULE;
    switch (node.kind) {
      case 'name':
        return this.lookUp(node.name);
      case 'member':
        return extend(this.termOf(node.object), node.name);
      case 'index':
        return this.rules.indexing === 'item'
          ? extend(this.termOf(node.object), ITEM)
          : this.memberBy(node.object, node.index);
      case 'call':
        return this.resultOf(node);
      case 'dynamicImport':
        return importOf(node.from);
      case 'unary':
        return node.operator === 'await' ? this.termOf(node.value) : UNKNOWN;
      case 'binary':
        // `visitor[kind] ?? fallback` is still a member by a computed name.
        return isChoice(node) && endsWith(this.termOf(node.left), ANY_MEMBER) ? extend(UNKNOWN, ANY_MEMBER) : UNKNOWN;
      case 'literal':
        return node.value === undefined || node.value === null ? UNKNOWN : BUILTIN;
      case 'function':
        return innerTerm(this.idOf(node));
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

  /** A token or a channel's name. */
  keyOf(node: Expression): Term {
    const text = textIn(node);
    return text === undefined ? this.termOf(node) : textTerm(text);
  }

  /** What a variable with this annotation holds. */
  instanceOf(type: Expression): Term {
    if (type.kind === 'binary' && type.operator === '|') {
      const [only, ...others] = [type.left, type.right].filter(
        (side) => side.kind !== 'literal' || side.value !== null,
      );
      return only && others.length === 0 ? this.instanceOf(only) : UNKNOWN;
    }
    if (type.kind === 'index') {
      const { transparentTypes, partialTypes } = this.rules.library ?? {};
      const name = lastName(type.object) ?? '';
      if (!transparentTypes?.test(name) && !partialTypes?.test(name)) return this.instanceOf(type.object);
      const first = type.index.kind === 'list' ? type.index.items[0] : type.index;
      const whole = first && first.kind !== 'spread' ? this.instanceOf(first) : UNKNOWN;
      return partialTypes?.test(name) && endsWith(whole, INSTANCE) ? extend(whole, PARTIAL) : whole;
    }
    if (type.kind !== 'name' && type.kind !== 'member') return UNKNOWN;
    return this.isBuiltinType(type) ? BUILTIN : extend(this.termOf(type), INSTANCE);
  }

  /** By its annotation, or else its value. */
  heldBy({ stated, type = stated, value }: Annotated & { value?: Expression }): Term {
    return type ? this.instanceOf(stated ?? type) : value ? this.termOf(value) : UNKNOWN;
  }

  private isBuiltinType(node: Expression): boolean {
    const { names, module } = this.rules.builtinTypes;
    if (node.kind !== 'name' || !names.has(node.name)) return false;
    return [node.name, module && linkTerm({ from: module, member: node.name })].includes(this.lookUp(node.name));
  }

  private memberBy(object: Expression, key: Expression): Term {
    // Fields count wherever their object is made, and none of them is a method.
    if (object.kind === 'name' && key.kind === 'name' && this.localOf(key.name)?.namesFieldOf === object.name)
      return UNKNOWN;
    if (key.kind !== 'literal') return extend(this.termOf(object), ANY_MEMBER);
    return extend(this.termOf(object), typeof key.value === 'string' ? memberStep(key.value) : ITEM);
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
  bindReceiver(name: string, { owner, isClass, ownFields }: Receiver = {}, unit?: Mentions): void {
    const term = owner === undefined ? UNKNOWN : isClass ? extend(owner, INSTANCE) : owner;
    this.bind(name, term, { ownFields, receiverOf: isClass ? undefined : unit });
    this.bind('super', owner !== undefined && isClass ? extend(owner, SUPER) : UNKNOWN, { ownFields });
  }
}

export interface Receiver extends Pick<Local, 'ownFields'> {
  owner?: Term;
  isClass?: boolean;
}

/** A key that could be taken for a mark counts as a computed one. */
function memberStep(key: string): string {
  return /^[^|]*\w[^|]*$/.test(key) ? key : ANY_MEMBER;
}

/** Whether its value is that of one of its sides. */
export function isChoice({ operator }: Expression & { kind: 'binary' }): boolean {
  return operator === '||' || operator === '&&' || operator === '??';
}

function importOf(specifier: Expression): Term {
  const text = textIn(specifier);
  return text === undefined ? UNKNOWN : moduleTerm(text);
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
      return pattern.items.flatMap((item, index) =>
        item ? bindingsOf(item.target, pattern.results && index === 0 ? whole : UNKNOWN) : [],
      );
    case 'objectPattern':
      return pattern.properties.flatMap(({ key, target, default: fallback }) =>
        bindingsOf(target, key?.kind === 'literal' && !fallback ? extend(whole, String(key.value)) : UNKNOWN),
      );
    default:
      return [];
  }
}
