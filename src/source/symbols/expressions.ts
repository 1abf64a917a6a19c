import { isRecord } from '../../support/collections.js';
import type { Call, ClassExpression, Expression, FunctionExpression, Pattern } from '../syntax/summary.js';
import { lastName, nameIn } from '../syntax/walk.js';
import { channelOf } from './channels.js';
import type { Mentions } from './mentions.js';
import { noteModelInField, noteModelUnderKey, noteRegistryCall } from './model-names.js';
import type { Destination } from './model.js';
import { bindingsOf, isChoice, type TermScope } from './scope.js';
import { isChain, rootOf, spelling } from './syntax.js';
import {
  BUILTIN,
  CALL,
  dottedName,
  extend,
  isInner,
  KEPT,
  lastMember,
  stepsOf,
  UNKNOWN,
  WRITTEN,
  type Term,
} from './terms.js';

export const NOWHERE: Destination = { kind: 'nowhere' };
export const RESULT: Destination = { kind: 'result' };

const COMPARISON = /^([=!]==?|instanceof|is|is not|in|not in)$/;

export type ObjectLiteral = Expression & { kind: 'object' };

/** Reads expressions for what they mention, and for where each mentioned value goes. */
export abstract class ExpressionReader {
  /** In a field's declaration, a string may name a model. */
  namesModels = false;

  constructor(readonly mentions: Mentions) {}

  /** Each of these may make a unit of the node. Those that answer false have left it to the caller. */
  protected abstract takeCall(node: Call, scope: TermScope): boolean;
  protected abstract takeObject(node: ObjectLiteral, scope: TermScope, to?: Destination): boolean;
  protected abstract takeFunction(node: FunctionExpression, scope: TermScope, to?: Destination): void;
  protected abstract takeClass(node: ClassExpression, scope: TermScope): void;

  /** Any expression, or any list or record of them. Without a destination, the code uses the value. */
  visit(part: unknown, scope: TermScope, to?: Destination): void {
    if (Array.isArray(part)) return part.forEach((item) => this.visit(item, scope, to));
    if (!isRecord(part)) return;
    if (part.kind === 'spread') return this.visit(part.value, scope, to);
    const node = part as Expression;
    if (isChain(node)) return this.chain(node, scope, to);
    switch (node.kind) {
      case 'literal':
        return this.namesModels ? noteModelInField(this.mentions, node) : undefined;
      case 'function':
        return this.takeFunction(node, scope, to);
      case 'class':
        return this.takeClass(node, scope);
      case 'list':
        return this.visit(node.items, scope, inside(to));
      case 'object':
        return void (this.takeObject(node, scope, to) || this.properties(node.properties, scope, inside(to)));
      case 'conditional':
        this.visit(node.test, scope, NOWHERE);
        return this.visit([node.then, node.otherwise], scope, to);
      case 'binary':
        return this.visit([node.left, node.right], scope, isChoice(node) ? to : testing(COMPARISON, node));
      case 'unary':
        if (node.operator === 'await') this.mentions.effects.add(UNKNOWN);
        return this.visit(node.value, scope, testing(/^(!|typeof)$/, node));
      case 'assign':
        return this.assign(node, scope, to);
      case 'comprehension': {
        const inner = scope.child();
        for (const { target, items, tests } of node.clauses) {
          this.visit(items, inner);
          this.bindItem(target, items, inner);
          this.visit(tests, inner);
        }
        return this.visit([node.key, node.value], inner);
      }
      default:
        return this.visit(Object.values(node), scope);
    }
  }

  properties(properties: ObjectLiteral['properties'], scope: TermScope, to?: Destination): void {
    for (const property of properties) {
      if (property.kind === 'property') this.key(property.key, property.value, scope);
      this.visit(property.value, scope, to);
    }
  }

  /** Notes what a property says by its key. */
  key(key: Expression, value: Expression, scope: TermScope): void {
    this.visit(key, scope);
    if (key.kind !== 'literal') return;
    if (scope.rules.refuses?.(String(key.value), value)) this.mentions.isRefused = true;
    noteModelUnderKey(this.mentions, String(key.value), value);
  }

  /** The value of a variable whose later uses are followed by its term, so that naming it lets nothing loose. */
  keep(value: Expression, scope: TermScope, to?: Destination): void {
    if (value.kind === 'unary' && value.operator === 'await') {
      this.mentions.effects.add(UNKNOWN);
      this.keep(value.value, scope);
    } else if (isChain(value)) this.chain(value, scope, to, true);
    else this.visit(value, scope, to);
  }

  /** The defaults and computed keys of a pattern, and the members that it takes from `whole`. */
  pattern(node: Pattern, scope: TermScope, whole: Term = UNKNOWN): void {
    if (node.kind === 'member' || node.kind === 'index') return void this.write(node, scope);
    if (node.kind === 'name') return;
    for (const element of node.kind === 'listPattern' ? node.items : node.properties) {
      if (!element) continue;
      const key = 'key' in element ? (element.key as Expression | undefined) : undefined;
      const part = key?.kind === 'literal' ? extend(whole, String(key.value)) : UNKNOWN;
      this.mentions.add(part);
      this.visit([key, element.default], scope);
      this.pattern(element.target, scope, part);
    }
  }

  /** A call whose result nobody takes is made for its effects. */
  discard(node: Expression, scope: TermScope): void {
    if (node.kind === 'binary' && (isChoice(node) || node.operator === ',')) {
      this.visit(node.left, scope, node.operator === ',' ? undefined : NOWHERE);
      return this.discard(node.right, scope);
    }
    const call = node.kind === 'unary' ? node.value : node;
    if (call.kind === 'call' && !isLog(call, scope)) this.noteEffect(call, scope);
    this.visit(node, scope, NOWHERE);
  }

  /** Binds the variables of a loop over `items`. */
  protected bindItem(target: Pattern, items: Expression, scope: TermScope): void {
    this.pattern(target, scope);
    const listsFields = items.kind === 'member' && scope.rules.library?.fieldLists?.test(items.name);
    for (const [name] of bindingsOf(target)) {
      // A name that is also assigned elsewhere may hold anything.
      const isOnlyField = listsFields && target.kind === 'name' && !scope.has(name);
      const earlier = scope.has(name) ? scope.localOf(name) : undefined;
      const namesFieldOf = isOnlyField ? nameIn(items.object) : undefined;
      scope.bind(name, UNKNOWN, namesFieldOf === undefined && !earlier ? undefined : { ...earlier, namesFieldOf });
    }
  }

  protected assign(
    { target, value, operator }: Expression & { kind: 'assign' },
    scope: TermScope,
    to?: Destination,
  ): void {
    if (target.kind === 'listPattern' || target.kind === 'objectPattern') {
      this.pattern(target, scope);
      return this.visit(value, scope);
    }
    // `this.list = this.list.bind(this)` changes nothing.
    const bound = boundFunction(value);
    if (bound && spelling(bound) === spelling(target)) return;
    if (operator) this.visit(target, scope, NOWHERE);
    const place = this.write(target, scope);
    // What is put into a parameter, as a decorator does with its descriptor, is the caller's again.
    const isGivenBack = target.kind !== 'name' && scope.localOf(rootOf(target) ?? '')?.of?.unit === this.mentions;
    const wraps = isGivenBack && value.kind === 'function' && lastName(target) === 'value';
    const isFollowed = to === NOWHERE && !place.startsWith(UNKNOWN) && !place.startsWith(BUILTIN);
    this.visit(value, scope, wraps ? RESULT : isFollowed ? { kind: 'place', place } : undefined);
  }

  private write(target: Expression, scope: TermScope): Term {
    const place = scope.termOf(target);
    if (target.kind === 'name' && scope.localOf(target.name)) return UNKNOWN;
    if (target.kind !== 'name' || place !== UNKNOWN) {
      this.mentions.add(extend(place, WRITTEN));
      if (!isOwn(target, scope)) this.mentions.effects.add(place);
      this.parts(target, scope, NOWHERE);
    }
    return place;
  }

  /** `a.b(x).c` is one reference, with `x` beside it. */
  private chain(node: Expression, scope: TermScope, to?: Destination, isKept = to === NOWHERE): void {
    if (node.kind === 'call' && this.takeCall(node, scope)) return;
    const bound = boundFunction(node);
    if (bound && node.kind === 'call') {
      const [self, ...others] = node.args;
      const isItsOwn = self && self.kind !== 'spread' && spelling(bound).startsWith(`${spelling(self)}.`);
      this.visit(isItsOwn ? others : node.args, scope);
      return this.visit(bound, scope, to);
    }
    const term = scope.termOf(node);
    const isLocalFunction = isInner(term) && scope.localOf(rootOf(node) ?? '')?.of?.unit === this.mentions;
    if (isLocalFunction && node.kind === 'name') this.mentions.add(term, to);
    else if (isKept && term !== UNKNOWN && term !== BUILTIN) this.mentions.add(extend(term, KEPT));
    else this.mentions.add(term, mayHoldCode(node, term) ? to : undefined);
    this.parts(node, scope, to, term);
  }

  /** What stands beside a chain's own reference: arguments, keys, and the value that it starts from. */
  private parts(whole: Expression, scope: TermScope, to?: Destination, covered = scope.termOf(whole)): void {
    const { bookkeeping } = scope.rules.library ?? {};
    for (let node = whole, isFirst = true; ; isFirst = false) {
      if (!isFirst && node.kind === 'call' && this.takeCall(node, scope)) return;
      const term = isFirst ? covered : scope.termOf(node);
      if (!covered.startsWith(term)) this.mentions.add(term);
      covered = term;
      if (node.kind === 'member') {
        if (isFirst && bookkeeping?.test(node.name)) to = NOWHERE;
        node = node.object;
      } else if (node.kind === 'index') {
        this.visit(node.index, scope);
        node = node.object;
      } else if (node.kind === 'call') {
        this.arguments(node, scope, isFirst ? to : undefined);
        to = undefined;
        node = node.callee;
      } else if (node.kind === 'unary' && node.operator === 'await') node = node.value;
      else if (node.kind === 'dynamicImport') return this.visit(node.from, scope);
      else if (node.kind !== 'name') return this.visit(node, scope);
      else {
        const { of: local, receiverOf, isType } = scope.localOf(node.name) ?? {};
        if (isType) this.mentions.absent.add(node.name);
        if (receiverOf) receiverOf.usesReceiver = true;
        if (node.name === 'arguments') this.mentions.parameters = [];
        return local && this.mentions.addLocal(local, to);
      }
    }
  }

  private arguments(call: Call, scope: TermScope, result?: Destination): void {
    const { immediate, inert, modelRegistries, renders, stores, timers } = scope.rules.library ?? {};
    const callee = scope.termOf(call.callee);
    const method = call.callee.kind === 'member' ? call.callee.name : '';
    const [consumed, fed] = [channelOf('consumer', call, scope), channelOf('producer', call, scope)];
    const isTimer = timers?.test(dottedName(callee));
    if (renders?.test(lastName(call.callee) ?? '')) this.mentions.noteTemplate(call.args.slice(0, 2));
    if (modelRegistries?.test(lastMember(callee))) noteRegistryCall(this.mentions, call);
    if (fed) this.mentions.feeds.push(fed);
    if (consumed) this.mentions.effects.add(callee);
    else if (isTimer) this.mentions.effects.add(extend(callee, CALL));
    else if (stores?.test(method) && rootOf(call.callee) !== undefined) this.noteEffect(call, scope);

    const logs = isLog(call, scope);
    const isLost = [UNKNOWN, BUILTIN].includes(stepsOf(callee)[0] ?? '');
    const usesAll = logs || isLost || immediate?.test(method);
    const destination = (at: number | string | undefined): Destination | undefined => {
      if (consumed) return { kind: 'channel', channel: consumed };
      if (inert?.test(dottedName(callee))) return NOWHERE;
      return usesAll || at === undefined ? undefined : { kind: 'argument', callee, at, result };
    };
    const firstSpread = call.args.findIndex(({ kind }) => kind === 'spread');
    if (logs) this.mentions.logDepth++;
    call.args.forEach((argument, at) =>
      this.visit(argument, scope, destination(firstSpread >= 0 && at >= firstSpread ? undefined : at)),
    );
    for (const { name, value } of call.keywords ?? []) this.visit(value, scope, destination(name));
    if (logs) this.mentions.logDepth--;
  }

  private noteEffect(call: Call, scope: TermScope): void {
    if (!isOwn(call.callee, scope)) this.mentions.effects.add(scope.termOf(call));
  }
}

/** What a literal holds is let loose, even where the literal is only tested. */
function inside(to: Destination | undefined): Destination | undefined {
  return to === NOWHERE ? undefined : to;
}

function testing(operators: RegExp, { operator }: { operator: string }): Destination | undefined {
  return operators.test(operator) ? NOWHERE : undefined;
}

/** `f` for `f.bind(x)`. */
function boundFunction(node: Expression): Expression | undefined {
  const isBinding = node.kind === 'call' && node.callee.kind === 'member' && node.callee.name === 'bind';
  return isBinding && node.callee.kind === 'member' && node.callee.object.kind !== 'call'
    ? node.callee.object
    : undefined;
}

function isLog({ callee }: Call, { rules }: TermScope): boolean {
  return callee.kind === 'member' && rules.library?.logs?.test(spelling(callee)) === true;
}

/** Whether it is worth knowing where the value goes: it may be a function, a class, or an object that is made here. */
function mayHoldCode(node: Expression, term: Term): boolean {
  if (term.startsWith(UNKNOWN) || term.startsWith(BUILTIN)) return false;
  return node.kind !== 'call' || node.new === true || node.callee.kind === 'name';
}

/** Whether a place, or a method's object, belongs to the running function or to the object that it is a method of. */
function isOwn(node: Expression, scope: TermScope): boolean {
  const members: string[] = [];
  let root = node;
  while (root.kind === 'member' || root.kind === 'index' || root.kind === 'call') {
    members.unshift(root.kind === 'member' ? root.name : '');
    root = root.kind === 'call' ? root.callee : root.object;
  }
  if (root.kind !== 'name') return true;
  const { isOwn = false, ownFields } = scope.localOf(root.name) ?? {};
  const path = root.name === 'super' ? members.filter(Boolean) : members;
  return ownFields ? path.length <= 1 || ownFields.has(path[0] ?? '') : isOwn;
}
