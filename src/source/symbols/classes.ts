import { groupBy } from '../../support/collections.js';
import { speltOn } from '../syntax/spelt.js';
import type { ClassExpression, ClassMember, Expression, Lines, Parameter } from '../syntax/summary.js';
import { findAll, flatten, lastName, nameIn } from '../syntax/walk.js';
import { channelOf } from './channels.js';
import { takeModule, tokenOf } from './container.js';
import { RESULT } from './expressions.js';
import { decoration, metadataOf, isGetter, methodOf, origin, returnType } from './members.js';
import { rangeOf, type Unit } from './model.js';
import type { References } from './references.js';
import { bindingsOf, type Receiver, type TermScope } from './scope.js';
import { isNew } from './syntax.js';
import { extend, INJECTED, INSTANCE, UNKNOWN, type Term } from './terms.js';
import { withMetadata, type Units } from './units.js';

type Field = ClassMember & { kind: 'field' };

/** A value that a class gives to a field, in its declaration or in a method. */
interface Assignment extends Lines {
  name: string;
  value: Expression;
  scope: TermScope;
}

/** Makes units of a class's header, of each field and of each method. `guards` are the tests that it stands under. */
export function declareClass(
  units: Units,
  node: ClassExpression,
  name: string,
  guards: unknown,
  scope: TermScope,
): void {
  new ClassBuilder(units, node, name, scope).build(guards);
}

class ClassBuilder {
  private readonly assignments: Map<string, Assignment[]>;
  private readonly receiver: Receiver;
  /** The constructor's parameters, where a container fills them. */
  private readonly injected: Parameter[];
  private owner = 0;

  constructor(
    private readonly units: Units,
    private readonly node: ClassExpression,
    private readonly name: string,
    private readonly scope: TermScope,
  ) {
    const { library, container } = scope.rules;
    const constructor = node.members.find(
      (member) => member.kind === 'method' && library?.constructors?.test(member.name),
    );
    const parameters = (constructor && methodOf(constructor)?.parameters) ?? [];
    const isDecorated = node.decorators ?? parameters.some(({ decorators }) => decorators);
    const isInjected = container && isDecorated && parameters.every(({ target }) => target.kind === 'name');
    this.injected = isInjected ? parameters : [];
    this.assignments = groupBy(this.findAssignments(), ({ name }) => name);
    const own = [...this.assignments].filter(([, all]) => all.every(({ value }) => isNew(value)));
    this.receiver = { owner: name, isClass: true, ownFields: new Set(own.map(([field]) => field)) };
  }

  build(guards: unknown): void {
    const { units, node, name, scope } = this;
    const decorators = this.takeDecorators() ? undefined : node.decorators;
    const statements = node.members.filter(({ kind }) => kind === 'statements');
    const named = (type: Expression): Term => scope.termOf(type.kind === 'index' ? type.object : type);
    const inherited = node.bases.map((base) => channelOf('consumer', base, scope)).find(Boolean);
    const head = {
      ...decoration(node, scope),
      ...(inherited && { consumes: inherited }),
      // Several files of a folder may each have a part of one class. Having its name as a base makes the parts one.
      bases: [...node.bases.map(named), ...(scope.rules.folderScope ? [name] : [])],
      implements: node.implements?.map(named),
      sites: units.sitesOf(node),
      active: (decoration(node, scope).decorators?.length ?? 0) > 0 || undefined,
    };
    const parts = [guards, node.bases, node.keywords, decorators, statements, speltOn(node)];
    this.owner = units.add({ kind: 'class', name, ...head }, node, parts, (refs) => {
      const others = decorators?.filter((decorator) => !takeModule(units, decorator, scope, refs));
      refs.visit(guards, scope);
      refs.classHeader({ ...node, decorators: others }, scope);
      for (const member of statements) {
        refs.member(member, scope, this.receiver);
        this.mentionSiblings(refs, member, member);
      }
    });

    const declared = new Set<string>();
    for (const member of node.members) {
      if (member.kind === 'statements') continue;
      declared.add(member.name);
      if (methodOf(member)) this.method(member);
      else if (member.kind === 'field') this.field(member);
      for (const parameter of member.kind === 'method' ? member.value.parameters : []) {
        if (parameter.field ?? this.injected.includes(parameter)) this.parameterField(parameter, member, declared);
      }
    }
    for (const [field, [first]] of this.assignments) {
      if (!declared.has(field) && first) units.add(this.fieldHead(field), first, null);
    }
  }

  /** A controller's decorators stand in front of its routes, and are no part of the class that start-up makes. */
  private takeDecorators(): boolean {
    const { decorators, line, endLine } = this.node;
    const key =
      decorators &&
      this.units.sites.calls.find((range) => rangeOf(range).line === line && rangeOf(range).endLine < endLine);
    if (!key) return false;
    this.units.add({ kind: 'site', name: 'decorators', sites: [key] }, rangeOf(key), decorators, (refs) =>
      refs.visit(decorators, this.scope, RESULT),
    );
    return true;
  }

  private method(member: Exclude<ClassMember, { kind: 'statements' }>): void {
    const { units, scope, injected } = this;
    const written = methodOf(member);
    if (!written) return;
    // What is injected is a field's business, so a new argument leaves the constructor as it was.
    const isInjected = written.parameters === injected;
    const parameters = isInjected
      ? injected.map((parameter) => ({ ...parameter, decorators: undefined, field: undefined }))
      : written.parameters;
    const decorators = member.kind === 'field' ? member.decorators : written.decorators;
    const method = { ...written, parameters, decorators, arrow: undefined };
    const head = {
      ...decoration(method, scope),
      kind: 'method' as const,
      name: `${this.name}.${member.name}`,
      owner: this.owner,
      sites: units.sitesOf(written),
      implicit: scope.rules.implicitMethods.test(member.name) || undefined,
      getter: isGetter(method) || undefined,
      type: returnType(method, scope),
    };
    const parts = [member.static, written.arrow, isInjected ? method.body : withMetadata(method, scope)];
    units.add(head, member, parts, (refs) => {
      refs.function(method, scope, this.receiver);
      this.mentionSiblings(refs, member, [decorators, parameters]);
      for (const [name] of isInjected ? injected.flatMap(({ target }) => bindingsOf(target)) : []) {
        if (refs.mentions.mentionsParameter(name)) refs.mentions.add(extend(extend(this.name, INSTANCE), name));
      }
    });
  }

  private field(member: Field): void {
    const { scope } = this;
    const head = { ...this.fieldHead(member.name, member), shared: member.static };
    if (member.static && scope.rules.receiver === 'this') head.static = true;
    if (!member.value) head.bare = true;
    const token = tokenOf(member, scope);
    if (token) Object.assign(head, { token, injected: true });
    const isCounted =
      member.value?.kind === 'call' && scope.rules.library?.counters?.test(lastName(member.value) ?? '');
    const counted = isCounted ? this.before(member).filter(({ kind }) => kind === 'field') : [];
    const parts = [member, member.decorators && metadataOf([member], scope), ...counted];
    this.units.add(head, member, parts, (refs) => {
      refs.namesModels = member.value?.kind === 'call' || member.decorators !== undefined;
      if (scope.rules.library?.renders?.test(member.name)) refs.mentions.noteTemplate([member.value]);
      if (token) refs.mentions.add(extend(token, INJECTED));
      else refs.member(member, scope, this.receiver, RESULT);
      this.mentionSiblings(refs, member, [member.value, member.type]);
    });
  }

  /** Where assignment declares, a class's body is a scope: `parts` may name a member that has its value by then. */
  private mentionSiblings(refs: References, member: ClassMember, parts: unknown): void {
    if (this.scope.rules.assignment !== 'declares') return;
    const names = new Set(findAll(parts, 'name').map(({ name }) => name));
    for (const earlier of this.before(member)) {
      if (earlier.kind !== 'statements' && earlier.value && names.has(earlier.name))
        refs.mentions.add(extend(this.name, earlier.name));
    }
  }

  private before(member: ClassMember): ClassMember[] {
    return this.node.members.slice(0, this.node.members.indexOf(member));
  }

  private parameterField(parameter: Parameter, lines: Lines, declared: Set<string>): void {
    const { scope } = this;
    const { target, type, decorators } = parameter;
    if (target.kind !== 'name') return;
    if (parameter.field) declared.add(target.name);
    const head = { ...this.fieldHead(target.name, parameter), text: undefined };
    if (!this.injected.includes(parameter)) return void this.units.add({ ...head, made: undefined }, lines, null);

    const token = tokenOf(parameter, scope) ?? (type && !decorators ? scope.termOf(type) : undefined);
    // A container finds a class by its value, which an import of its type alone does not give.
    const isErased = !decorators && scope.localOf((type && nameIn(type)) ?? '')?.isType === true;
    const parts = [parameter, metadataOf([parameter], scope), isErased];
    this.units.add({ ...head, made: undefined, token, injected: true }, lines, parts, (refs) => {
      refs.mentions.isRefused = isErased;
      if (token) refs.mentions.add(extend(token, INJECTED));
      else refs.visit(decorators, scope);
      refs.visit(parameter.default, scope);
      const fed = type && channelOf('producer', type, scope);
      if (fed) refs.mentions.feeds.push(fed);
    });
  }

  /** A field holds what its annotation says, or else the one kind of value that the class assigns to it. */
  private fieldHead(field: string, declared?: Field | Parameter): Pick<Unit, 'kind' | 'name'> & Partial<Unit> {
    const values = (this.assignments.get(field) ?? []).filter(({ value }) => !isNothing(value));
    const only = (terms: (Term | undefined)[]): Term | undefined => (new Set(terms).size === 1 ? terms[0] : undefined);
    const type =
      (declared?.type ?? declared?.stated)
        ? this.scope.heldBy(declared)
        : only(values.map(({ value, scope }) => scope.termOf(value)));
    const origins = values.map(({ value, scope }) => origin(value, scope));
    const [made, text] = [only(origins.map((each) => each.made)), only(origins.map((each) => each.text))];
    return { kind: 'field', name: `${this.name}.${field}`, owner: this.owner, type, made, text };
  }

  private findAssignments(): Assignment[] {
    return this.node.members.flatMap((member): Assignment[] => {
      const method = methodOf(member);
      if (!method)
        return member.kind === 'field' && member.value ? [{ ...member, value: member.value, scope: this.scope }] : [];
      const scope = this.scope.child();
      const self =
        scope.rules.receiver === 'this'
          ? 'this'
          : bindingsOf(method.parameters[0]?.target ?? { kind: 'name', name: '' })[0]?.[0];
      for (const parameter of method.parameters) {
        const isToken = this.injected.includes(parameter) && parameter.decorators;
        const whole = isToken || parameter.rest ? UNKNOWN : this.scope.heldBy(parameter);
        for (const [name, term] of bindingsOf(parameter.target, whole)) scope.bind(name, term);
      }
      scope.bindReceiver(self ?? '', { owner: this.name, isClass: true });
      const statements = flatten(method.body);
      for (const statement of statements) {
        const target = statement.kind === 'declare' || statement.kind === 'each' ? statement.target : undefined;
        for (const [name] of target ? bindingsOf(target) : []) scope.bind(name, UNKNOWN);
      }
      return statements.flatMap((statement) => {
        if (statement.kind !== 'expression' || statement.value.kind !== 'assign') return [];
        const { target, value } = statement.value;
        const isField = target.kind === 'member' && nameIn(target.object) === self;
        return isField ? { name: target.name, value, scope, line: statement.line, endLine: statement.endLine } : [];
      });
    });
  }
}

function isNothing(value: Expression): boolean {
  return value.kind === 'literal' && (value.value === null || value.value === undefined);
}
