import type { Expression, Statement } from '../syntax/summary.js';
import { evaluateCall } from './call-sites.js';
import { whenPresent } from './choices.js';
import { NORMAL, runAfter, runEither, type Completion } from './completion.js';
import { evaluateCondition } from './conditions.js';
import { evaluate } from './expressions.js';
import { unknownAfter } from './failures.js';
import { runExport, runImport } from './imports.js';
import { itemsOf, keysOf, presence, unknownItem } from './iteration.js';
import { LIMITS } from './effort.js';
import type { Machine } from './machine.js';
import { bind } from './patterns.js';
import { holdsHost, namedIn } from './reach.js';
import type { Scope } from './scope.js';
import { ABSENT, Class, Closure, Table, type Value } from './values.js';

type Of<Kind> = Statement & { kind: Kind };

export function runBlock(machine: Machine, statements: readonly Statement[], scope: Scope): Completion {
  const first = statements.filter((statement) => isHoisted(machine, statement));
  for (const statement of first) runStatement(machine, statement, scope);
  return runFrom(
    machine,
    first.length === 0 ? statements : statements.filter((statement) => !isHoisted(machine, statement)),
    0,
    scope,
  );
}

function isHoisted(machine: Machine, statement: Statement): boolean {
  if (statement.kind === 'declare') return statement.hoisted === true;
  return machine.semantics.modules.hoistsImports && (statement.kind === 'import' || statement.kind === 'export');
}

function runFrom(machine: Machine, statements: readonly Statement[], start: number, scope: Scope): Completion {
  for (let index = start; index < statements.length; index++) {
    const completion = runStatement(machine, statements[index] as Statement, scope);
    if (completion.taken)
      return runAfter(machine, completion, scope, () => runFrom(machine, statements, index + 1, scope));
  }
  return NORMAL;
}

function blockScope({ semantics }: Machine, scope: Scope): Scope {
  return semantics.scoping === 'block' ? scope.child() : scope;
}

function runNested(machine: Machine, statements: readonly Statement[], scope: Scope): Completion {
  return statements.length === 0 ? NORMAL : runBlock(machine, statements, blockScope(machine, scope));
}

function runStatement(machine: Machine, statement: Statement, scope: Scope): Completion {
  machine.spend();
  const place = (machine.place = { file: scope.module.file, line: statement.line, endLine: statement.endLine });
  const { registries, environment } = machine;
  const [mark, progress] = [registries.pending.length, environment.progress()];
  try {
    return runByKind(machine, statement, scope);
  } catch (error) {
    unknownAfter(error);
    machine.report(place, 'featuremap failed to follow this statement, so routes may be missing');
    return NORMAL;
  } finally {
    if (registries.pending.length > mark)
      registries.settle(
        mark,
        environment.progress() > progress ||
          namedIn(machine, statement, scope).some((value) => holdsHost(machine, value, 0)),
      );
  }
}

function runByKind(machine: Machine, statement: Statement, scope: Scope): Completion {
  switch (statement.kind) {
    case 'expression':
      return runForEffects(machine, statement.value, scope);
    case 'declare':
      return declare(machine, statement, scope);
    case 'import':
      runImport(machine, statement, scope);
      return NORMAL;
    case 'export':
      runExport(machine, statement, scope);
      return NORMAL;
    case 'if':
      return runEither(
        machine,
        evaluateCondition(machine, statement.test, scope),
        scope,
        () => runNested(machine, statement.then, scope),
        () => runNested(machine, statement.otherwise, scope),
      );
    case 'each':
      return runEach(machine, statement, scope);
    case 'loop':
      return runLoop(machine, statement, scope);
    case 'try':
      return runTry(machine, statement, scope);
    case 'block':
      return runNested(machine, statement.body, scope);
    case 'return':
      return {
        exit: 'return',
        taken: true,
        value: statement.value ? evaluate(machine, statement.value, scope) : machine.semantics.nothing,
      };
    case 'throw':
    case 'break':
    case 'continue':
      return { exit: statement.kind, taken: true };
    case 'outer':
      for (const name of statement.names) {
        (scope.outer ??= new Map()).set(
          name,
          (statement.global ? undefined : scope.parent?.find(name)) ?? scope.module.scope,
        );
      }
      return NORMAL;
  }
}

function runForEffects(machine: Machine, expression: Expression, scope: Scope): Completion {
  if (expression.kind === 'unary' && expression.operator === 'await')
    return runForEffects(machine, expression.value, scope);
  const value =
    expression.kind === 'call' ? evaluateCall(machine, expression, scope, true) : evaluate(machine, expression, scope);
  if (expression.kind !== 'assign') machine.force(value);
  return NORMAL;
}

function declare(
  machine: Machine,
  { target, value, type, exported, functionScoped }: Of<'declare'>,
  scope: Scope,
): Completion {
  const holder = functionScoped ? scope.home : scope;
  const { assignment, defaultExport } = machine.semantics;
  const isBound = target.kind === 'name' && holder.entries.has(target.name);
  if (!value && (assignment === 'declares' || isBound)) return NORMAL;
  const known = holder.entries.size;
  const given = value && evaluate(machine, value, scope);
  const result = (type && machine.semantics.withType?.(machine, value ? given : ABSENT, type, scope)) ?? given;
  bind(machine, target, result, holder, 'declare');
  if (target.kind === 'name' && result instanceof Table && !(result instanceof Closure || result instanceof Class)) {
    machine.environment.onNamed(result, target.name);
  }
  if (exported || (target.kind === 'name' && target.name === defaultExport)) {
    const names = target.kind === 'name' ? [target.name] : ([...holder.entries.keys()].slice(known) as string[]);
    if (holder === scope.module.scope) for (const name of names) scope.module.export(name, name, machine.place);
  }
  return NORMAL;
}

/** Runs rounds until `round` has none left. A round that may have left puts the later ones under its guard. */
function runRounds(
  machine: Machine,
  scope: Scope,
  round: (index: number) => Completion | undefined,
  start = 0,
): Completion {
  for (let index = start; ; index++) {
    const completion = machine.effort.isExhausted ? undefined : round(index);
    if (!completion) return NORMAL;
    if (!completion.taken || completion.exit === 'continue') continue;
    const result = runAfter(machine, completion, scope, () => runRounds(machine, scope, round, index + 1));
    return result.exit === 'break' ? NORMAL : result;
  }
}

function runEach(machine: Machine, loop: Of<'each'>, scope: Scope): Completion {
  const { target, items, body, keys } = loop;
  scope.module.meet(loop, scope);
  const collection = evaluate(machine, items, scope);
  const list = keys ? keysOf(machine, collection) : itemsOf(machine, collection);
  const known = [...list.items];
  const visit = (item: Value): Completion => {
    scope.module.reach(loop);
    const inner = blockScope(machine, scope);
    bind(machine, target, item, inner, 'declare');
    return runBlock(machine, body, inner);
  };
  return runRounds(machine, scope, (index) => {
    if (index < known.length)
      return runEither(
        machine,
        presence(known[index]),
        scope,
        () => visit(whenPresent(known[index])),
        () => NORMAL,
      );
    if (index > known.length || !list.open) return undefined;
    return runEither(
      machine,
      {},
      scope,
      () => visit(unknownItem(machine, collection)),
      () => NORMAL,
    );
  });
}

/** A loop runs while its test is known; once it is not, the body runs one last time, as a branch. */
function runLoop(machine: Machine, { test, step, body, line }: Of<'loop'>, scope: Scope): Completion {
  const { guard } = machine.branches;
  let ended = false;
  return runRounds(machine, scope, (index) => {
    if (ended || machine.branches.guard !== guard) return undefined;
    if (index > 0 && step) evaluate(machine, step, scope);
    const outcome = test ? machine.test(evaluate(machine, test, scope)) : true;
    const likely = typeof outcome === 'boolean' ? outcome : outcome.byDefault;
    if (likely === false) return undefined;
    const run = (): Completion =>
      runEither(
        machine,
        outcome,
        scope,
        () => runNested(machine, body, scope),
        () => NORMAL,
      );
    const endless = !test || test.kind === 'literal';
    ended = endless || likely === undefined || index >= LIMITS.rounds;
    return ended && !endless ? machine.environment.onLastRound({ file: scope.module.file, line }, run) : run();
  });
}

function runTry(machine: Machine, statement: Of<'try'>, scope: Scope): Completion {
  const completion = runNested(machine, statement.body, scope);
  // Handlers are the unusual case: what they set is another option, and how they end does not count.
  for (const handler of statement.handlers) {
    machine.branches.either(
      { byDefault: false },
      () => void runNested(machine, handler, scope),
      () => undefined,
    );
  }
  runNested(machine, statement.finally, scope);
  return completion.exit === 'throw' ? NORMAL : completion;
}
