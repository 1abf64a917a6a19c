import { isRecord } from '../../support/collections.js';
import { importedLink } from '../syntax/linkage.js';
import type {
  Call,
  ClassExpression,
  ClassMember,
  Expression,
  FunctionExpression,
  Pattern,
  Statement,
} from '../syntax/summary.js';
import { blocksOf, walk } from '../syntax/walk.js';
import { buildsAnnotation, isDecorated, isSupplied } from './members.js';
import type { Unit } from './model.js';
import { bindingsOf, linkTerm, type TermScope } from './scope.js';
import { extend, isImported, specifierOf, stepsOf, SUBCLASSES, UNKNOWN, type Term } from './terms.js';

const FILE_NAME = /(?:^|\/)([\w.-]*\w\.[a-z][a-z\d]{0,7})$/i;

/** Where the collector's caller may take code away, to make units of it. */
export interface Splitter {
  /** Names that are assigned after their declaration, somewhere in the file: their first value tells nothing. */
  readonly reassigned: ReadonlySet<string>;
  noteImport(specifier: string): void;
  /** Each of these answers true when it has dealt with the node. */
  takeCall(node: Call, scope: TermScope, from: References): boolean;
  takeFunction(node: FunctionExpression, scope: TermScope, from: References): boolean;
  takeBody(node: FunctionExpression, scope: TermScope, from: References): boolean;
}

export interface Receiver {
  owner?: Term;
  isClass: boolean;
}

/** Collects what the code of one unit refers to. */
export class References {
  readonly terms = new Set<Term>();
  readonly fileNames = new Set<string>();
  readonly annotations = new Set<Term>();
  private readonly outsideLoops = new Set<Term>();
  private readonly loops: { over: Term[]; refs: Set<Term> }[] = [];
  /** What each local variable's latest value was made from. */
  private readonly origins = new Map<string, Term[]>();
  /** Each gets the terms that are added while it is here. */
  private readonly recorders: Set<Term>[] = [];
  private inLoop = false;

  constructor(private readonly splitter: Splitter) {}

  add(term: Term): void {
    const specifier = specifierOf(stepsOf(term)[0] ?? '');
    if (specifier !== undefined) this.splitter.noteImport(specifier);
    this.terms.add(term);
    if (!this.inLoop) this.outsideLoops.add(term);
    for (const recorder of this.recorders) recorder.add(term);
  }

  /** The loops, each with the terms that occur only in loops. */
  get looped(): NonNullable<Unit['loops']> {
    return this.loops
      .map(({ over, refs }) => ({ over, refs: [...refs].filter((term) => !this.outsideLoops.has(term)) }))
      .filter(({ over, refs }) => over.length > 0 && refs.length > 0);
  }

  /** Any expression, or any list or record of them. */
  visit(part: unknown, scope: TermScope): void {
    if (Array.isArray(part)) return part.forEach((item) => this.visit(item, scope));
    if (!isRecord(part)) return;
    const node = part as Expression;
    switch (node.kind) {
      case 'literal': {
        const name = typeof node.value === 'string' && node.value.length < 200 && FILE_NAME.exec(node.value)?.[1];
        return void (name && this.fileNames.add(name));
      }
      case 'name':
      case 'member':
      case 'index':
      case 'call':
      case 'dynamicImport':
        return this.chain(node, scope);
      case 'function':
        return void (this.splitter.takeFunction(node, scope, this) || this.function(node, scope));
      case 'class':
        this.classHeader(node, scope);
        return node.members.forEach((member) => this.member(member, scope, undefined));
      case 'comprehension': {
        const inner = scope.child();
        for (const { target, items, tests } of node.clauses) {
          this.visit(items, inner);
          this.bindUnknown(target, inner);
          this.visit(tests, inner);
        }
        return this.visit([node.key, node.value], inner);
      }
      default:
        return this.visit(Object.values(node), scope);
    }
  }

  /** Frameworks build objects from annotations that they can see: of the class that is named, or of a subclass. */
  annotation(type: Expression | undefined, scope: TermScope, isRead = true): void {
    if (!type || scope.rules.annotations === 'erased') return;
    const named = new References(this.splitter);
    named.visit(type, scope);
    // A call in an annotation is there to be acted on, as `Depends(Service)` is.
    walk(type, (node) => {
      if (node.kind === 'call') this.visit(node, scope);
      return node.kind !== 'call';
    });
    for (const term of named.terms) {
      if (isRead) this.add(extend(term, SUBCLASSES));
      else this.annotations.add(extend(term, SUBCLASSES));
    }
  }

  function(node: FunctionExpression, outer: TermScope, receiver?: Receiver): void {
    this.visit(node.decorators, outer);
    const scope = outer.child();
    const isHandedOver = isDecorated(node);
    for (const { target, type, default: fallback, decorators, rest, restKeywords } of node.parameters) {
      this.visit([fallback, decorators], outer);
      // What a function supplies is not built from the annotation.
      if (!isSupplied(fallback, scope.rules)) this.annotation(type, outer, isHandedOver);
      if (type && buildsAnnotation([type, fallback], scope.rules)) this.visit(type, outer);
      this.bindUnknown(target, scope);
      if (type && target.kind === 'name' && !rest && !restKeywords) scope.bind(target.name, outer.instanceOf(type));
    }
    this.annotation(node.returns, outer, isHandedOver);
    const first = node.parameters[0]?.target;
    if (scope.rules.receiver === 'this') {
      if (!node.arrow) scope.bindReceiver('this', receiver?.owner, receiver?.isClass ?? false);
    } else if (receiver && first?.kind === 'name') scope.bindReceiver(first.name, receiver.owner, true);

    if (this.splitter.takeBody(node, scope, this)) return;
    this.bindLocals(node.body, scope);
    for (const statement of node.body) this.statement(statement, scope);
  }

  classHeader({ bases, keywords, decorators }: ClassExpression, scope: TermScope): void {
    this.visit([bases, keywords, decorators], scope);
  }

  member(member: ClassMember, outer: TermScope, owner: Term | undefined): void {
    const scope = outer.child();
    if (scope.rules.receiver === 'this') scope.bindReceiver('this', owner, true);
    if (member.kind === 'statements') return this.block(member.body, scope);
    if (member.kind === 'field') {
      if (!member.name.startsWith('_')) this.annotation(member.type, scope);
      return this.visit([member.value, member.decorators], scope);
    }
    const isStatic = member.value.decorators?.some((node) => node.kind === 'name' && node.name === 'staticmethod');
    this.function(member.value, scope, isStatic ? undefined : { owner, isClass: true });
  }

  statement(node: Statement, scope: TermScope): void {
    switch (node.kind) {
      case 'declare': {
        // An import under a new name is used where that name is.
        if (node.value && this.isAlias(node.target, scope.termOf(node.value), scope)) return;
        this.pattern(node.target, scope, node.value && scope.termOf(node.value));
        const origin = this.originOf(node.value, scope);
        return bindingsOf(node.target).forEach(([name]) => this.origins.set(name, origin));
      }
      case 'import':
        this.splitter.noteImport(node.from);
        return;
      case 'each': {
        const over = this.originOf(node.items, scope);
        const inner = scope.rules.scoping === 'block' ? scope.child() : scope;
        this.bindUnknown(node.target, inner);
        if (this.inLoop || over.length === 0) return this.block(node.body, inner);
        this.inLoop = true;
        this.loops.push({ over, refs: this.record(() => this.block(node.body, inner)) });
        this.inLoop = false;
        return;
      }
      case 'if':
        this.visit(node.test, scope);
        break;
      case 'loop':
        this.visit([node.test, node.step], scope);
        break;
      case 'expression':
      case 'return':
      case 'throw':
        return this.visit(node.value, scope);
    }
    for (const body of blocksOf(node)) this.block(body, scope);
  }

  /** The defaults and computed keys of a pattern, and the members that it takes from `whole`. */
  pattern(node: Pattern, scope: TermScope, whole: Term = UNKNOWN): void {
    if (node.kind === 'member' || node.kind === 'index') return this.visit(node, scope);
    if (node.kind === 'name') return;
    for (const element of node.kind === 'listPattern' ? node.items : node.properties) {
      if (!element) continue;
      const key = 'key' in element ? (element.key as Expression | undefined) : undefined;
      if (key?.kind === 'literal') this.add(extend(whole, String(key.value)));
      this.visit([key, element.default], scope);
      this.pattern(element.target, scope);
    }
  }

  /** Binds what a block declares. */
  bindLocals(body: readonly Statement[], scope: TermScope): void {
    const statements = scope.statementsOf(body);
    const outer = new Set(statements.flatMap((node) => (node.kind === 'outer' ? node.names : [])));
    const annotated = new Set<string>();
    for (const node of statements) {
      if (node.kind === 'import') {
        for (const binding of node.bindings) scope.bind(binding.local, linkTerm(importedLink(node.from, binding)));
      } else if (node.kind === 'declare') {
        for (const [index, [name]] of bindingsOf(node.target).entries()) {
          if (outer.has(name) || annotated.has(name)) continue;
          if (node.type) annotated.add(name);
          const isSettled = node.type ?? !(scope.has(name) || this.splitter.reassigned.has(name));
          scope.bind(
            name,
            isSettled ? () => bindingsOf(node.target, scope.heldBy(node))[index]?.[1] ?? UNKNOWN : UNKNOWN,
          );
        }
      }
    }
  }

  private record(read: () => void): Set<Term> {
    const terms = new Set<Term>();
    this.recorders.push(terms);
    read();
    this.recorders.pop();
    return terms;
  }

  /** Visits a value, and gives the terms that it is made from. */
  private originOf(value: Expression | undefined, scope: TermScope): Term[] {
    const terms = [...this.record(() => this.visit(value, scope))].filter((term) => /^[\w$@]/.test(term));
    return value?.kind === 'name' ? [...terms, ...(this.origins.get(value.name) ?? [])] : terms;
  }

  private isAlias(target: Pattern, value: Term, scope: TermScope): boolean {
    const names = isImported(value) ? bindingsOf(target, value) : [];
    if (names.length === 0 || !names.every(([name, term]) => isImported(term) && scope.lookUp(name) === term))
      return false;
    this.splitter.noteImport(specifierOf(stepsOf(value)[0] ?? '') ?? '');
    return true;
  }

  private block(body: readonly Statement[], outer: TermScope): void {
    const scope = outer.rules.scoping === 'block' ? outer.child() : outer;
    if (scope !== outer) this.bindLocals(body, scope);
    for (const statement of body) this.statement(statement, scope);
  }

  private bindUnknown(target: Pattern, scope: TermScope): void {
    this.pattern(target, scope);
    for (const [name] of bindingsOf(target)) scope.bind(name, UNKNOWN);
  }

  /** `a.b(x).c` is one reference, with `x` beside it. */
  private chain(whole: Expression, scope: TermScope): void {
    let covered: Term | undefined;
    for (let node = whole; ;) {
      if (node.kind === 'call' && this.splitter.takeCall(node, scope, this)) return;
      const term = scope.termOf(node);
      if (covered === undefined || !covered.startsWith(term)) this.add(term);
      covered = term;
      if (node.kind === 'member') node = node.object;
      else if (node.kind === 'unary' && node.operator === 'await') node = node.value;
      else if (node.kind === 'index') {
        this.visit(node.index, scope);
        node = node.object;
      } else if (node.kind === 'call') {
        this.visit([node.args, node.keywords], scope);
        node = node.callee;
      } else if (node.kind === 'dynamicImport') return this.visit(node.from, scope);
      else return node.kind === 'name' ? undefined : this.visit(node, scope);
    }
  }
}
