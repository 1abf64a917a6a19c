import { importedLink } from '../syntax/linkage.js';
import type {
  Call,
  ClassExpression,
  Expression,
  FunctionExpression,
  Lines,
  ModuleSummary,
  Pattern,
  Statement,
} from '../syntax/summary.js';
import { blocksOf, lastName, walk } from '../syntax/walk.js';
import {
  decoratorsOf,
  fieldTypes,
  isDecorated,
  methodOf,
  plainProperties,
  returnType,
  type Declaration,
} from './members.js';
import { encloses, rangeKey, rangeOf, SCRIPT_BLOCK, type Outline, type Sites, type Unit } from './model.js';
import { References, type Splitter } from './references.js';
import type { OutlineRules } from './rules.js';
import { bindingsOf, linkTerm, TermScope } from './scope.js';
import { Hasher, isCall, previousInChain, runsCode } from './syntax.js';
import { BUILTIN, isImported, specifierOf, stepsOf, UNKNOWN } from './terms.js';
import { declarationsIn, effectName, exportsOf } from './top-level.js';

/** Cuts a file into units: its declarations, their members, and the places that the route table points at. */
export function buildOutline(summary: ModuleSummary, sites: Sites, rules: OutlineRules): Outline {
  return new OutlineBuilder(summary, sites).build(rules);
}

type Head = Pick<Unit, 'kind' | 'name'> & Partial<Unit>;

class OutlineBuilder implements Splitter {
  readonly reassigned = new Set<string>();
  private readonly units: Unit[] = [];
  private readonly imports = new Set<string>();

  private readonly hasher = new Hasher();
  /** The units being read, innermost last. */
  private readonly open: Unit[] = [];

  constructor(
    private readonly summary: ModuleSummary,
    private readonly sites: Sites,
  ) {}

  build(rules: OutlineRules): Outline {
    const { body, error } = this.summary;
    walk(body, (node) => {
      const names = node.kind === 'assign' ? bindingsOf(node.target as Pattern).map(([name]) => name) : [];
      for (const name of node.kind === 'outer' ? (node.names as string[]) : names) this.reassigned.add(name);
    });
    const scope = new TermScope(rules);
    const statements = body.map((statement) => rules.assignedExport?.(statement) ?? statement);
    this.split(statements, scope, '');

    for (const statement of statements) {
      if (statement.kind === 'export' && statement.from !== undefined) this.noteImport(statement.from);
      if (this.isSpent(statement)) continue;
      const name = rules.isScriptGuard?.(statement) ? SCRIPT_BLOCK : effectName(statement);
      const index = this.unit({ kind: 'effect', name }, statement, [statement], (refs) =>
        this.rest(statement, scope, refs),
      );
      // It was nothing but registrations, which are units now.
      if (this.hasher.isHollow(statement) && this.units.slice(index).every(({ owner }) => owner === undefined))
        this.units.splice(index, 1);
    }
    this.placeRemainingSites();
    return {
      units: this.units,
      imports: [...this.imports],
      ...exportsOf(statements, scope),
      ...(error && { brokenAt: error.line }),
    };
  }

  noteImport(specifier: string): void {
    this.imports.add(specifier);
  }

  takeCall(node: Call, scope: TermScope, from: References): boolean {
    const key = rangeKey(node);
    if (!this.sites.calls.includes(key) || node.args.length + (node.keywords?.length ?? 0) === 0) return false;
    const { callee, args, keywords } = node;
    const previous = previousInChain(node);
    // The router and its method are start-up code, whether they are the framework's or ours.
    const target = callee.kind === 'member' ? [] : callee;
    if (this.open.at(-1)?.sites?.includes(key)) {
      if (this.open.at(-1)?.kind === 'site') return false;
      from.visit([previous, target, args, keywords], scope);
      return true;
    }
    from.visit(previous, scope);
    const head: Head = { kind: 'site', name: `${lastName(callee) ?? ''}()`, sites: [key] };
    this.unit(head, node, [previous ? lastName(callee) : callee, args, keywords], (refs) =>
      refs.visit([target, args, keywords], scope),
    );
    this.hasher.detach(node);
    return true;
  }

  takeFunction(node: FunctionExpression, scope: TermScope, from: References): boolean {
    const sites = this.sitesOf(node).filter((key) => !this.open.at(-1)?.sites?.includes(key));
    if (sites.length === 0) return false;
    const name = `${this.open.at(-1)?.name ?? ''}/${node.name ?? 'handler'}`;
    this.unit({ kind: 'site', name, sites }, node, { ...node }, (refs) => refs.function(node, scope));
    this.hasher.detach(node);
    from.add(name);
    return true;
  }

  /** A function that registers routes is split like a module: each of its variables may serve one route alone. */
  takeBody(node: FunctionExpression, scope: TermScope, from: References): boolean {
    const unit = this.open.at(-1);
    if (!unit || unit.sites || !this.sites.calls.some((key) => encloses(node, rangeOf(key)))) return false;
    unit.registers = true;
    this.split(node.body, scope, `${unit.name}/`);
    for (const statement of node.body) this.rest(statement, scope, from);
    return true;
  }

  /** Makes units of a body's declarations. */
  private split(body: readonly Statement[], scope: TermScope, prefix: string): void {
    const found = declarationsIn(body, scope, []);
    const everything = scope.statementsOf(body);
    const outer = new Set(everything.flatMap((node) => (node.kind === 'outer' ? node.names : [])));
    const declared = found.filter(({ node }) => bindingsOf(node.target).some(([name]) => !outer.has(name)));
    const imported = new Set<string>();
    for (const node of everything) {
      if (node.kind !== 'import') continue;
      this.noteImport(node.from);
      if (node.bindings.length > 0 || node.star) this.hasher.detach(node);
      for (const binding of node.bindings) {
        scope.bind(binding.local, linkTerm(importedLink(node.from, binding)));
        imported.add(binding.local);
      }
    }
    const aliases = new Set<Declaration>();
    for (const { node } of declared) {
      // Where assignment declares, nothing says that a name keeps its first value.
      const value = node.value && scope.rules.assignment === 'assigns' ? scope.termOf(node.value) : UNKNOWN;
      const bindings = bindingsOf(node.target, value);
      const isAlias = bindings.every(([name, term]) => isImported(term) && !this.reassigned.has(name));
      for (const [name, term] of bindings) {
        if (scope.has(name)) this.reassigned.add(name);
        // `except ImportError: x = None` does not hide the import.
        if (!imported.has(name)) scope.bind(name, isAlias ? term : prefix + name);
      }
      if (!isAlias) continue;
      aliases.add(node);
      this.noteImport(specifierOf(stepsOf(value)[0] ?? '') ?? '');
    }
    for (const { node, guards } of declared) {
      if (!aliases.has(node))
        for (const [name] of bindingsOf(node.target)) this.declare(prefix, name, node, guards, scope);
      this.hasher.detach(node);
    }
  }

  /** Reads what `split` left of a statement. */
  private rest(statement: Statement, scope: TermScope, refs: References): void {
    if (this.isSpent(statement)) return;
    if (!scope.reachesInto(statement)) return refs.statement(statement, scope);
    if (statement.kind === 'if') refs.visit(statement.test, scope);
    for (const inner of blocksOf(statement).flat()) this.rest(inner, scope, refs);
  }

  private isSpent(statement: Statement): boolean {
    if (statement.kind === 'export' || this.hasher.isHollow(statement)) return true;
    if (statement.kind === 'expression') return statement.value.kind === 'literal';
    if (statement.kind === 'declare') return statement.value?.kind === 'opaque' && !runsCode(statement.value);
    const isPlain =
      statement.kind === 'try' || statement.kind === 'block' || (statement.kind === 'if' && !runsCode(statement.test));
    return isPlain && blocksOf(statement).every((body) => body.every((inner) => this.isSpent(inner)));
  }

  private declare(prefix: string, local: string, node: Declaration, guards: Expression[], scope: TermScope): void {
    const name = prefix + local;
    if (name === scope.rules.exportList) return;
    const value = node.target.kind === 'name' ? node.value : undefined;
    const make = (head: Omit<Head, 'name'>, parts: unknown, read: (refs: References) => void): number =>
      this.unit({ ...head, name }, node, [guards, parts], (refs) => {
        refs.visit(guards, scope);
        read(refs);
      });
    const hasMembers = scope.rules.indexing === 'member' && !this.reassigned.has(local);
    const properties = hasMembers ? plainProperties(value) : undefined;

    if (value?.kind === 'function') {
      const head = {
        type: returnType(value, scope),
        sites: this.sitesOf(value),
        active: isDecorated(value) || undefined,
      };
      make({ kind: 'function', ...head }, value, (refs) => refs.function(value, scope));
    } else if (value?.kind === 'class') {
      const decorators = this.takeDecorators(value, scope) ? undefined : value.decorators;
      const plain = value.members.filter((member) => !methodOf(member));
      const bases = value.bases.map((base) => scope.termOf(base.kind === 'index' ? base.object : base));
      const head = {
        bases,
        decorators: value.decorators && decoratorsOf(value, scope),
        fields: fieldTypes(value, scope),
        sites: this.sitesOf(value),
        active: isDecorated(value) || undefined,
      };
      const owner = make({ kind: 'class', ...head }, { ...value, decorators, members: plain }, (refs) => {
        refs.classHeader({ ...value, decorators }, scope);
        for (const member of plain) refs.member(member, scope, name);
      });
      this.declareMethods(value, name, owner, scope);
    } else if (properties) {
      const owner = make({ kind: 'object' }, [], () => undefined);
      for (const [key, property] of properties) {
        const held = property.value;
        const sites = held.kind === 'function' ? this.sitesOf(held) : [];
        this.unit(
          { kind: 'property', name: `${name}.${key}`, owner, sites, type: scope.termOf(held) },
          property,
          held,
          (refs) =>
            held.kind === 'function'
              ? refs.function(held, scope, { owner: name, isClass: false })
              : refs.visit(held, scope),
        );
      }
    } else {
      const type = node.type || !this.reassigned.has(local) ? scope.heldBy({ type: node.type, value }) : UNKNOWN;
      make(
        { kind: 'value', type, active: (type !== BUILTIN && isCall(node.value)) || undefined },
        [node.target, node.value],
        (refs) => {
          refs.pattern(node.target, scope, node.value && scope.termOf(node.value));
          refs.visit(node.value, scope);
        },
      );
    }
  }

  /** A controller's decorators stand in front of its routes, and are no part of the class that start-up makes. */
  private takeDecorators({ decorators, line, endLine }: ClassExpression, scope: TermScope): boolean {
    const key =
      decorators && this.sites.calls.find((range) => rangeOf(range).line === line && rangeOf(range).endLine < endLine);
    if (!key) return false;
    this.unit({ kind: 'site', name: 'decorators', sites: [key] }, rangeOf(key), decorators, (refs) =>
      refs.visit(decorators, scope),
    );
    return true;
  }

  private declareMethods({ members }: ClassExpression, className: string, owner: number, scope: TermScope): void {
    for (const member of members) {
      const method = methodOf(member);
      if (!method || member.kind === 'statements') continue;
      const sites = this.sitesOf(method);
      const implicit = scope.rules.implicitMethods.test(member.name) || undefined;
      const decorators = isDecorated(method) ? decoratorsOf(method, scope) : undefined;
      const head: Head = {
        kind: 'method',
        name: `${className}.${member.name}`,
        owner,
        sites,
        implicit,
        decorators,
        type: returnType(method, scope),
      };
      this.unit(head, member, member, (refs) =>
        member.kind === 'method'
          ? refs.member(member, scope, className)
          : refs.member({ ...member, kind: 'method', value: { ...method, arrow: undefined } }, scope, className),
      );
    }
  }

  /** Adds a unit, and gives its index. */
  private unit(head: Head, { line, endLine }: Lines, parts: unknown, read: (refs: References) => void): number {
    const unit: Unit = { ...head, line, endLine, hash: '', refs: [] };
    if (unit.sites?.length === 0) delete unit.sites;
    if (unit.type === UNKNOWN) delete unit.type;
    const index = this.units.push(unit) - 1;
    const refs = new References(this);
    this.open.push(unit);
    read(refs);
    this.open.pop();
    unit.refs = [...refs.terms].filter((term) => term !== UNKNOWN && term !== BUILTIN);
    if (refs.fileNames.size > 0) unit.fileNames = [...refs.fileNames];
    if (refs.annotations.size > 0 && (unit.kind === 'function' || unit.sites)) unit.annotations = [...refs.annotations];
    if (refs.looped.length > 0) unit.loops = refs.looped;
    unit.hash = this.hasher.hash(parts);
    return index;
  }

  /** The ranges that are this function or class, or one of its decorators. */
  private sitesOf(node: FunctionExpression | ClassExpression): string[] {
    const own = rangeKey(node);
    const decorators = (node.decorators ?? []).flatMap((decorator) =>
      decorator.kind === 'call' ? rangeKey(decorator) : [],
    );
    const calls = node.decorators ? [own, ...decorators].filter((key) => this.sites.calls.includes(key)) : [];
    // Its decorators' calls are part of it, whichever range the table names.
    const found = [...calls, ...this.sites.handlers.filter((key) => key === own)];
    return found.length > 0 ? [...new Set([...found, ...decorators])] : [];
  }

  /** A range that matched no node belongs to the innermost unit around it. */
  private placeRemainingSites(): void {
    const placed = new Set(this.units.flatMap((unit) => unit.sites ?? []));
    for (const key of [...this.sites.calls, ...this.sites.handlers]) {
      const around = placed.has(key) ? [] : this.units.filter((unit) => encloses(unit, rangeOf(key)));
      const [unit] = around.sort((a, b) => a.endLine - a.line - (b.endLine - b.line));
      if (unit) unit.sites = [...(unit.sites ?? []), key];
    }
  }
}
