import { importedLink } from '../syntax/linkage.js';
import type {
  Call,
  ClassExpression,
  ClassMember,
  Expression,
  FunctionExpression,
  Parameter,
  Statement,
} from '../syntax/summary.js';
import { blocksOf, flatten, lastName, walk } from '../syntax/walk.js';
import { ExpressionReader, NOWHERE, RESULT, type ObjectLiteral } from './expressions.js';
import { buildsAnnotation, handingDecorators, isSupplied, metadataOf, type Declaration } from './members.js';
import { Mentions } from './mentions.js';
import type { Destination } from './model.js';
import { bindingsOf, linkTerm, type Local, type Receiver, type TermScope } from './scope.js';
import { isNew, namesAssignedIn, outerNamesIn, rootOf } from './syntax.js';
import {
  BUILTIN,
  extend,
  innerTerm,
  isImported,
  parameterTerm,
  specifierOf,
  stepsOf,
  SUBCLASSES,
  UNKNOWN,
  type Term,
} from './terms.js';

/** Where the reader's caller may take code away, to make units of it. */
export interface Splitter {
  /** Names that are assigned after their declaration, somewhere in the file: their first value tells nothing. */
  readonly reassigned: ReadonlySet<string>;
  noteImport(specifier: string): void;
  /** Each of these answers true when it has dealt with the node. */
  takeCall(node: Call, scope: TermScope, from: References): boolean;
  takeObject(node: ObjectLiteral, scope: TermScope, from: References, to?: Destination): boolean;
  takeFunction(node: FunctionExpression, scope: TermScope, from: References, to?: Destination): boolean;
  takeBody(node: FunctionExpression, scope: TermScope, from: References): boolean;
}

/** Reads the functions and statements of one unit. */
export class References extends ExpressionReader {
  /** How many functions are being read, one inside the other. Only the outermost can be the unit itself. */
  private depth = 0;

  constructor(
    private readonly splitter: Splitter,
    mentions = new Mentions(),
  ) {
    super(mentions);
  }

  /** Frameworks build objects from annotations that they can see: of the class that is named, or of a subclass. */
  annotation(type: Expression | undefined, scope: TermScope, isRead = true): void {
    if (!type || scope.rules.annotations === 'erased') return;
    const named = new References(this.splitter);
    named.namesModels = this.namesModels;
    named.visit(type, scope);
    // A call in an annotation is there to be acted on, as `Depends(Service)` is.
    walk(type, (node) => {
      if (node.kind === 'call') this.visit(node, scope);
      return node.kind !== 'call';
    });
    for (const name of isRead ? named.mentions.absent : []) this.mentions.absent.add(name);
    for (const term of named.mentions.terms) {
      if (isRead) this.mentions.add(extend(term, SUBCLASSES));
      else this.mentions.annotations.add(extend(term, SUBCLASSES));
    }
  }

  /** Reads a function that is the unit itself. */
  function(node: FunctionExpression, outer: TermScope, receiver?: Receiver): void {
    this.inline(node, outer, receiver, true);
  }

  classHeader({ bases, keywords, decorators }: ClassExpression, scope: TermScope): void {
    for (const base of bases) this.keep(base, scope);
    this.visit([keywords, decorators], scope);
  }

  /** Reads a member as a part of this unit. */
  member(member: ClassMember, outer: TermScope, receiver: Receiver, to?: Destination): void {
    const scope = outer.child();
    if (scope.rules.receiver === 'this') scope.bindReceiver('this', receiver);
    if (member.kind === 'statements') return this.block(member.body, scope);
    if (member.kind === 'method') return this.inline(member.value, scope, receiver);
    if (!member.name.startsWith('_')) this.annotation(member.type, scope);
    this.visit(member.value, scope, to);
    this.visit([member.decorators, member.decorators && metadataOf([member], scope)], scope);
  }

  statement(node: Statement, scope: TermScope): void {
    switch (node.kind) {
      case 'declare':
        return this.declaration(node, scope);
      case 'import':
        return this.splitter.noteImport(node.from);
      case 'each': {
        this.visit(node.items, scope);
        const inner = scope.rules.scoping === 'block' ? scope.child() : scope;
        this.bindItem(node.target, node.items, inner);
        return this.block(node.body, inner);
      }
      case 'if':
        if (scope.rules.isTypeCheck?.(node.test)) return this.block(node.otherwise, scope);
        this.visit(node.test, scope, NOWHERE);
        break;
      case 'loop':
        this.visit([node.test, node.step], scope);
        break;
      case 'expression':
        return this.discard(node.value, scope);
      case 'return':
        return this.result(node.value, scope);
      case 'throw':
        this.mentions.effects.add(UNKNOWN);
        return this.visit([node.value, node.cause], scope);
    }
    for (const body of blocksOf(node)) this.block(body, scope);
  }

  protected takeCall(node: Call, scope: TermScope): boolean {
    return this.splitter.takeCall(node, scope, this);
  }

  protected takeObject(node: ObjectLiteral, scope: TermScope, to?: Destination): boolean {
    return this.splitter.takeObject(node, scope, this, to);
  }

  protected takeFunction(node: FunctionExpression, scope: TermScope, to?: Destination): void {
    if (!this.splitter.takeFunction(node, scope, this, to)) this.inline(node, scope);
  }

  protected takeClass(node: ClassExpression, scope: TermScope): void {
    this.visit([node.bases, node.keywords, node.decorators], scope);
    for (const member of node.members) this.member(member, scope, { isClass: true });
  }

  private inline(node: FunctionExpression, outer: TermScope, receiver?: Receiver, isUnit = false): void {
    const scope = outer.child();
    const isStatic = node.decorators?.some((decorator) => lastName(decorator) === 'staticmethod');
    const [first] = node.parameters;
    const self = scope.rules.receiver === 'first-parameter' && receiver && !isStatic ? first : undefined;
    if (scope.rules.receiver === 'this' && !node.arrow) scope.bindReceiver('this', receiver, this.mentions);
    if (self?.target.kind === 'name') scope.bindReceiver(self.target.name, receiver);

    // `@wraps(f)` does not call `f`.
    const handing = handingDecorators(node, outer);
    this.visit(
      node.decorators?.filter((decorator) => lastName(decorator) !== 'wraps'),
      outer,
    );
    const isHandedOver = handing.length > 0 || node.decorators?.some(({ kind }) => kind === 'call') === true;
    for (const parameter of node.parameters) {
      if (parameter !== self) this.parameter(parameter, outer, scope, isHandedOver, isUnit);
    }
    this.annotation(node.returns, outer, isHandedOver);
    if (node.decorators ?? node.parameters.some(({ decorators }) => decorators))
      this.visit(metadataOf(node.parameters, outer), outer);

    const depth = this.depth;
    this.depth = isUnit ? 1 : 2;
    if (!this.splitter.takeBody(node, scope, this)) {
      this.bindLocals(node.body, scope);
      this.bindHoisted(node.body, scope);
      for (const statement of node.body) this.statement(statement, scope);
    }
    this.depth = depth;
  }

  private parameter(node: Parameter, outer: TermScope, scope: TermScope, isRead: boolean, isUnit: boolean): void {
    const { target, type, default: fallback, decorators, rest, restKeywords } = node;
    this.visit([fallback, decorators], outer);
    // What a function supplies is not built from the annotation.
    if (!isSupplied(fallback, scope.rules)) this.annotation(type, outer, isRead);
    if (type && buildsAnnotation([type, fallback], scope.rules)) this.visit(type, outer);
    const isRest = rest ?? restKeywords;
    const whole = isRest ? UNKNOWN : outer.heldBy({ type, stated: node.stated });
    const name = `${isRest ? '*' : ''}${target.kind === 'name' ? target.name : this.mentions.parameters.length}`;
    const isFollowed = isUnit && (whole !== BUILTIN || isRest);
    if (isUnit) this.mentions.parameters.push(isFollowed ? name : '');
    const local: Local = isFollowed ? { of: { unit: this.mentions, what: parameterTerm(name) } } : {};
    // The keywords that are left over come in a new dict.
    if (restKeywords) local.isOwn = true;
    this.pattern(target, scope, whole);
    for (const [bound, term] of bindingsOf(target, whole)) scope.bind(bound, term, local);
    if (node.field && local.of)
      this.mentions.add(local.of.what, { kind: 'place', place: extend(scope.lookUp('this'), name) });
  }

  private result(value: Expression | undefined, scope: TermScope): void {
    if (this.depth !== 1 || !value) return this.visit(value, scope);
    this.visit(value, scope, RESULT);
    if (value.kind === 'literal' && value.value == null) return;
    this.mentions.results.add(value.kind === 'object' ? innerTerm(scope.idOf(value)) : scope.termOf(value));
  }

  private declaration(node: Declaration, scope: TermScope): void {
    const { target, value } = node;
    if (!value) return;
    const whole = scope.termOf(value);
    const bindings = bindingsOf(target, whole);
    const isFollowed =
      bindings.length > 0 && bindings.every(([name, term]) => term !== UNKNOWN && scope.lookUp(name) === term);
    // An import under a new name is used where that name is.
    if (isFollowed && bindings.every(([, term]) => isImported(term)))
      return this.splitter.noteImport(specifierOf(stepsOf(whole)[0] ?? '') ?? '');
    // Where assignment declares, a name that no function has bound is the module's.
    if (target.kind === 'name' && scope.rules.assignment === 'declares' && !scope.localOf(target.name))
      return this.assign({ kind: 'assign', target, value }, scope, NOWHERE);
    this.pattern(target, scope, whole);
    const part = scope.localOf(rootOf(value) ?? '')?.of;
    const isPart = part && bindings.every(([name]) => scope.localOf(name)?.of === part);
    if (value.kind === 'function')
      this.visit(value, scope, isFollowed && this.isPassive(value, scope) ? NOWHERE : undefined);
    else if (isFollowed && target.kind === 'objectPattern' && !part && rootOf(value) !== undefined) return;
    else if (isFollowed) this.keep(value, scope, isPart ? NOWHERE : undefined);
    else if (isPart) this.mentions.add(whole);
    else this.visit(value, scope);
  }

  private isPassive(node: FunctionExpression, scope: TermScope): boolean {
    return handingDecorators(node, scope).length === 0;
  }

  /** Binds what a block declares. */
  private bindLocals(body: readonly Statement[], scope: TermScope): void {
    const statements = scope.statementsOf(body);
    const outer = outerNamesIn(statements);
    const annotated = new Set<string>();
    for (const node of statements) {
      if (node.kind === 'import') {
        for (const binding of node.bindings) scope.bind(binding.local, linkTerm(importedLink(node.from, binding)));
      } else if (node.kind === 'declare') {
        for (const [index, [name]] of bindingsOf(node.target).entries()) {
          if (outer.has(name) || annotated.has(name)) continue;
          if (node.type) annotated.add(name);
          const isSingle = !scope.has(name) && !this.splitter.reassigned.has(name);
          const term = (): Term => bindingsOf(node.target, scope.heldBy(node))[index]?.[1] ?? UNKNOWN;
          // A parameter that is assigned to may still hold what the caller gave.
          const local = isSingle ? this.localFor(node.value, scope) : { of: scope.localOf(name)?.of };
          scope.bind(name, (node.type ?? isSingle) ? term : UNKNOWN, local);
        }
      }
    }
  }

  /** Binds the variables that a function has by `:=` or a nested `var`, and that its own statements do not declare. */
  private bindHoisted(body: readonly Statement[], scope: TermScope): void {
    if (scope.rules.assignment === 'declares') {
      const outer = outerNamesIn(scope.statementsOf(body));
      for (const name of namesAssignedIn(body)) if (!outer.has(name) && !scope.has(name)) scope.bind(name, UNKNOWN, {});
      return;
    }
    for (const name of flatten(body.flatMap(blocksOf).flat()).flatMap(hoistedNamesOf))
      scope.bind(name, UNKNOWN, { of: scope.has(name) ? scope.localOf(name)?.of : undefined });
  }

  private localFor(value: Expression | undefined, scope: TermScope): Local {
    if (value?.kind === 'function') return { of: { unit: this.mentions, what: scope.termOf(value) } };
    return value ? { of: scope.localOf(rootOf(value) ?? '')?.of, isOwn: isNew(value) } : {};
  }

  private block(body: readonly Statement[], outer: TermScope): void {
    const scope = outer.rules.scoping === 'block' ? outer.child() : outer;
    if (scope !== outer) {
      const own = body.filter((node) => !isVar(node) || hoistedNamesOf(node).some((name) => !outer.localOf(name)));
      this.bindLocals(own, scope);
    }
    for (const statement of body) this.statement(statement, scope);
  }
}

function isVar(node: Statement): node is Declaration & { functionScoped: true } {
  return node.kind === 'declare' && node.functionScoped === true;
}

function hoistedNamesOf(node: Statement): string[] {
  return isVar(node) ? bindingsOf(node.target).map(([name]) => name) : [];
}
