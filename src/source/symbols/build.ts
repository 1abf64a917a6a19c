import { unique } from '../../support/collections.js';
import { importedLink } from '../syntax/linkage.js';
import type { Call, FunctionExpression, ModuleSummary, Pattern, Statement } from '../syntax/summary.js';
import { blocksOf, flatten, lastName, walk } from '../syntax/walk.js';
import { takeWiring } from './container.js';
import { declare, takeReturnedObject } from './declarations.js';
import { NOWHERE, RESULT, type ObjectLiteral } from './expressions.js';
import { returnType, type Declaration } from './members.js';
import { encloses, rangeKey, rangeOf, SCRIPT_BLOCK, type Destination, type Outline, type Sites } from './model.js';
import type { References, Splitter } from './references.js';
import type { OutlineRules } from './rules.js';
import { bindingsOf, linkTerm, TermScope } from './scope.js';
import { Hasher, outerNamesIn, previousInChain, runsCode } from './syntax.js';
import { extend, innerTerm, isImported, LOADED, moduleTerm, specifierOf, stepsOf, UNKNOWN } from './terms.js';
import { bareImport, declarationsIn, effectName, exportsOf, loadOrderOf } from './top-level.js';
import { bindTypes, declareTypes } from './types.js';
import { Units, type Head } from './units.js';

/** Cuts a file into units: its declarations, their members, and the places that the route table points at. */
export function buildOutline(summary: ModuleSummary, sites: Sites, rules: OutlineRules): Outline {
  return new OutlineBuilder(rules.arrange?.(summary) ?? summary, sites, rules).build();
}

class OutlineBuilder implements Splitter {
  readonly reassigned = new Set<string>();
  private readonly imports = new Set<string>();
  private readonly hasher: Hasher;
  private readonly units: Units;

  constructor(
    private readonly summary: ModuleSummary,
    private readonly sites: Sites,
    private readonly rules: OutlineRules,
  ) {
    this.hasher = new Hasher(rules);
    this.units = new Units(this, sites, this.hasher);
  }

  build(): Outline {
    const { body, error } = this.summary;
    walk(body, (node) => {
      const names = node.kind === 'assign' ? bindingsOf(node.target as Pattern).map(([name]) => name) : [];
      for (const name of node.kind === 'outer' ? (node.names as string[]) : names) this.reassigned.add(name);
    });
    const types = this.summary.types?.body ?? [];
    const typeScope = new TermScope(this.rules);
    bindTypes(types, typeScope);
    const scope = typeScope.child();
    const statements = body.map((statement) => this.rules.assignedExport?.(statement) ?? statement);
    this.split(statements, scope, '');
    for (const statement of statements) this.effect(statement, scope);
    this.placeRemainingSites();
    declareTypes(this.units, types, scope);

    const typeImports = unique(types.flatMap((node) => ('from' in node ? (node.from ?? []) : [])));
    return {
      units: this.units.list,
      imports: [...this.imports],
      typeImports: typeImports.filter((specifier) => !this.imports.has(specifier)),
      loadOrder: loadOrderOf(statements, scope),
      ...exportsOf([...statements, ...types], scope),
      ...(error && { brokenAt: error.line }),
    };
  }

  noteImport(specifier: string): void {
    this.imports.add(specifier);
  }

  takeCall(node: Call, scope: TermScope, from: References): boolean {
    const key = rangeKey(node);
    if (!this.sites.calls.includes(key) || node.args.length + (node.keywords?.length ?? 0) === 0) return false;
    const { current } = this.units;
    const { callee, args, keywords = [] } = node;
    const previous = previousInChain(node);
    // The router and its method are start-up code, whether they are the framework's or ours.
    const target = callee.kind === 'member' ? [] : callee;
    const given = [args, keywords.map(({ value }) => value)];
    if (current?.sites?.includes(key)) {
      if (current.kind === 'site') return false;
      from.visit([previous, target, given], scope);
      return true;
    }
    const owner = current?.kind === 'closure' ? this.units.list[current.within ?? -1] : undefined;
    // A call on one line with the registration that holds it.
    if (owner?.sites?.includes(key)) return false;
    from.visit(previous, scope);
    const router = callee.kind === 'member' ? scope.termOf(callee.object) : undefined;
    const head: Head = { kind: 'site', name: `${lastName(callee) ?? ''}()`, sites: [key], router };
    this.units.add(head, node, [previous ? lastName(callee) : callee, args, keywords], (refs) => {
      refs.visit(target, scope);
      refs.visit(given, scope, RESULT);
    });
    this.hasher.detach(node);
    return true;
  }

  takeObject(node: ObjectLiteral, scope: TermScope, from: References, to?: Destination): boolean {
    if (takeWiring(this.units, node, scope, from)) return true;
    return to === RESULT && takeReturnedObject(this.units, node, scope, from);
  }

  takeFunction(node: FunctionExpression, scope: TermScope, from: References, to?: Destination): boolean {
    const { units } = this;
    const sites = units.sitesOf(node).filter((key) => !units.current?.sites?.includes(key));
    if (sites.length === 0 && !to) return false;
    const id = scope.idOf(node);
    if (!this.hasher.isMasked(node)) {
      const name = units.innerName(node.name ?? (sites.length > 0 ? 'handler' : closureName(to)));
      const head: Head = {
        kind: sites.length > 0 ? 'site' : 'closure',
        name,
        sites,
        id,
        type: returnType(node, scope),
      };
      units.add(head, node, { ...node }, (refs) => refs.function(node, scope));
      this.hasher.mask(node);
    }
    from.mentions.add(innerTerm(id), to);
    return true;
  }

  /** A function that registers routes is split like a module: each of its variables may serve one route alone. */
  takeBody(node: FunctionExpression, scope: TermScope, from: References): boolean {
    const unit = this.units.current;
    const around = this.units.list[unit?.within ?? -1]?.sites ?? [];
    const isInside = (key: string): boolean => encloses(node, rangeOf(key)) && !around.includes(key);
    if (!unit || unit.sites || !this.sites.calls.some(isInside)) return false;
    unit.registers = true;
    this.split(node.body, scope, `${unit.name}/`);
    for (const statement of node.body) this.rest(statement, scope, from);
    return true;
  }

  /** Makes a unit of what `split` left of a statement of the module. */
  private effect(statement: Statement, scope: TermScope): void {
    const { units } = this;
    if (statement.kind === 'export' && statement.from !== undefined) this.noteImport(statement.from);
    if (this.isSpent(statement)) return;
    const loaded = bareImport(statement, scope);
    if (loaded !== undefined) {
      units.add({ kind: 'effect', name: 'import' }, statement, null, ({ mentions }) => {
        mentions.add(extend(moduleTerm(loaded), LOADED));
        mentions.effects.add(extend(moduleTerm(loaded), LOADED));
      });
      return;
    }
    const name = this.rules.isScriptGuard?.(statement) ? SCRIPT_BLOCK : effectName(statement);
    const index = units.add({ kind: 'effect', name }, statement, [statement], (refs) =>
      this.rest(statement, scope, refs),
    );
    // It was nothing but registrations, which are units now.
    if (this.hasher.isHollow(statement)) units.remove(index);
  }

  /** Makes units of a body's declarations. */
  private split(body: readonly Statement[], scope: TermScope, prefix: string): void {
    const found = declarationsIn(body, scope, []);
    const everything = scope.statementsOf(body);
    const outer = outerNamesIn(everything);
    const declared = found.filter(({ node }) => bindingsOf(node.target).some(([name]) => !outer.has(name)));
    const forChecker = flatten(
      everything.flatMap((node) => (node.kind === 'if' && scope.rules.isTypeCheck?.(node.test) ? node.then : [])),
    );
    const imported = new Set<string>();
    for (const node of everything) {
      if (node.kind !== 'import') continue;
      this.noteImport(node.from);
      if (node.bindings.length > 0 || node.star) this.hasher.detach(node);
      for (const binding of node.bindings) {
        const local = forChecker.includes(node) ? { isType: true } : undefined;
        scope.bind(binding.local, linkTerm(importedLink(node.from, binding)), local);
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
      for (const [name] of aliases.has(node) ? [] : bindingsOf(node.target)) {
        const isSettled = !this.reassigned.has(name);
        if (name !== scope.rules.exportList)
          declare(this.units, { name: prefix + name, node, guards, isSettled }, scope);
      }
      this.hasher.detach(node);
    }
  }

  /** Reads what `split` left of a statement. */
  private rest(statement: Statement, scope: TermScope, refs: References): void {
    if (this.isSpent(statement)) return;
    if (!scope.reachesInto(statement)) return refs.statement(statement, scope);
    if (statement.kind === 'if') refs.visit(statement.test, scope, NOWHERE);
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

  /** A range that matched no node belongs to the innermost unit around it. */
  private placeRemainingSites(): void {
    const { list } = this.units;
    const placed = new Set(list.flatMap((unit) => unit.sites ?? []));
    for (const key of [...this.sites.calls, ...this.sites.handlers]) {
      const around = placed.has(key)
        ? []
        : list.filter((unit) => unit.kind !== 'field' && encloses(unit, rangeOf(key)));
      const [unit] = around.sort((a, b) => a.endLine - a.line - (b.endLine - b.line));
      if (unit) unit.sites = [...(unit.sites ?? []), key];
    }
  }
}

function closureName(to: Destination | undefined): string {
  return to?.kind === 'argument' ? `callback of ${stepsOf(to.callee).at(-1)?.replace(/\W/g, '') ?? ''}` : 'closure';
}
