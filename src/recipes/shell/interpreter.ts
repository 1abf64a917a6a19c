import type { AndOr, Case, CompoundList, Elif, For, If, Pipeline, Statement, While } from 'unbash';
import { UNKNOWN_PART } from '../../routes/match.js';
import type { Loss } from '../model.js';
import { decideExpression, negate } from './conditions.js';
import { expandPattern, expandText, expandWord, followArithmetic } from './expand.js';
import { anyOf, enclosed, isFilter, SUCCESS, UNDECIDED, type ShellCheck, type CommandEffect } from './outcome.js';
import { matchesPattern } from './patterns.js';
import type { Shell } from './shell.js';
import { consuming, followRedirects, keepOutput, runCommand } from './simple-command.js';
import type { Range } from './source.js';

// Follows control flow over values that may be unknown, and tracks which failures bash would notice.

type Node = Statement['command'] | CompoundList;

export function run(shell: Shell, node: Node): CommandEffect {
  shell.nesting++;
  const outcome = runNode(shell, node);
  shell.nesting--;
  return outcome;
}

function runNode(shell: Shell, node: Node): CommandEffect {
  switch (node.type) {
    case 'Command':
      return runCommand(shell, node);
    case 'CompoundList':
      return runList(shell, node.commands);
    case 'BraceGroup':
    case 'Coproc':
      if (node.type === 'Coproc') shell.assign(node.name?.value ?? 'COPROC');
      return run(shell, node.body);
    case 'Subshell':
      return enclosed(shell.subshell({}, () => run(shell, node.body)));
    case 'Redirected': {
      const { writes } = consuming(shell, () => followRedirects(shell, node.redirects));
      return writes ? keepOutput(run(shell, node.command)) : run(shell, node.command);
    }
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'AndOr':
      return runAndOr(shell, node);
    case 'If':
      return runIf(shell, [node, ...node.elif], node.else);
    case 'Case':
      return runCase(shell, node);
    case 'For':
      return runFor(shell, node);
    case 'While':
      return runWhile(shell, node);
    case 'Select':
      shell.assignText(node.name.value);
      return repeat(shell, () => runPass(shell, node.body));
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) followArithmetic(shell, part);
      return repeat(shell, () => runPass(shell, node.body));
    case 'Function':
      shell.functions.set(node.name.value, {
        body: node.body,
        place: shell.frame.place,
        sharedText: shell.frame.sharedText,
      });
      return SUCCESS;
    case 'TestCommand': {
      const succeeds = consuming(shell, () => decideExpression(shell, node.expression), true);
      return { succeeds: shell.decidesComparisons ? succeeds : undefined, checks: [test(shell, '[[', node)] };
    }
    case 'ArithmeticCommand':
      followArithmetic(shell, node.expression);
      return /[<>]|[=!]=/.test(node.body) ? { checks: [test(shell, '((', node)] } : UNDECIDED;
  }
}

export function runList(shell: Shell, statements: readonly Statement[]): CommandEffect {
  const checks = new Set<ShellCheck>();
  let last = SUCCESS;
  for (const [index, statement] of statements.entries()) {
    shell.spend(20);
    last = statement.background ? runInBackground(shell, statement) : run(shell, statement.command);
    const [previous, next] = [statements[index - 1], statements[index + 1]];
    if (previous && last.checks.length > 0) noteSleep(shell, previous);
    if (next && !shell.jump) last = takesOver(shell, next) ? UNDECIDED : moveOn(shell, last);
    for (const check of last.checks) checks.add(check);
    if (shell.jump) break;
  }
  return { ...last, checks: [...checks] };
}

/** Another command follows, so only `set -e` can make a failure count. Returns what still does. */
function moveOn(shell: Shell, { checks, exempt = [] }: CommandEffect): CommandEffect {
  for (const { check, loss } of exempt) shell.lose(check, loss, loss === 'guard');
  const { errexit, unwatched } = shell.frame;
  if (unwatched === 'condition' || (unwatched && errexit === 'off')) {
    const lost = [...checks, ...exempt.map(({ check }) => check)].filter(isOnlyForStatus);
    for (const check of lost) shell.notes.deadCheck(check, unwatched, true);
    return UNDECIDED;
  }
  if (errexit === 'on') return { checks };
  for (const check of checks) if (!isFilter(check)) shell.lose(check, 'substitution', check.kind === 'request');
  return UNDECIDED;
}

/** A later command may well judge the output that a call leaves. */
function isOnlyForStatus({ printsValue, outputKept }: ShellCheck): boolean {
  return !printsValue && !outputKept;
}

/** Whether the statement looks at the status before it, or plainly throws it away. */
function takesOver(shell: Shell, { command }: Statement): boolean {
  if (command.type === 'Command') {
    const name = command.name?.text;
    if (shell.frame.errexit === 'lost' && (name === 'true' || name === ':')) return true;
    if ((name === 'return' || name === 'exit') && command.suffix.length === 0) return true;
  }
  const { sharedText, place } = shell.frame;
  const { pos, end } = sharedText === undefined ? place(command) : command;
  return /^.*(?:\$\?|PIPESTATUS)/.test((sharedText ?? shell.text).slice(pos, end));
}

function noteSleep(shell: Shell, { command, background }: Statement): void {
  if (command.type === 'Command' && command.name?.text === 'sleep' && !background && !shell.frame.inLoop) {
    shell.notes.add('sleeps', shell.notes.span(shell.frame.place(command)));
  }
}

function runInBackground(shell: Shell, { command }: Statement): CommandEffect {
  const { checks } = enclosed(shell.subshell({}, () => run(shell, command)));
  for (const check of checks) shell.background.push(check);
  return SUCCESS;
}

function test(shell: Shell, name: string, node: Range): ShellCheck {
  return { name, kind: 'test', at: shell.frame.place(node) };
}

/** Bash ignores `-e` in all that a condition runs, functions included. `matters` unless its status is thrown away. */
function asCondition<T>(shell: Shell, action: () => T, { probing = shell.frame.probing, matters = true } = {}): T {
  const { errexit, unwatched } = shell.frame;
  const wasWatched = errexit !== 'off' || unwatched !== undefined;
  return shell.within({ errexit: 'off', probing, unwatched: wasWatched && matters ? 'condition' : undefined }, action);
}

function runPipeline(shell: Shell, node: Pipeline): CommandEffect {
  const { commands, prefixes } = node;
  const runCommands = (): CommandEffect => {
    if (commands.length <= 1) return commands[0] ? run(shell, commands[0]) : SUCCESS;
    const outcomes = commands.map((command) => enclosed(shell.subshell({}, () => run(shell, command))));
    return anyOf(outcomes.map((outcome, index) => (index < commands.length - 1 ? keepOutput(outcome) : outcome)));
  };
  if (prefixes.filter(({ type }) => type === 'Negation').length % 2 === 0) return runCommands();
  const { succeeds, checks } = asCondition(shell, runCommands, { probing: true });
  const name = checks.at(-1)?.name ?? (commands[0]?.type === 'Command' ? commands[0].name?.text : undefined);
  const check = test(shell, `! ${name ?? '...'}`, node);
  return { succeeds: negate(succeeds), checks: [], exempt: [{ check, loss: 'negation' }] };
}

function runAndOr(shell: Shell, { commands, operators }: AndOr): CommandEffect {
  let succeeds: boolean | undefined;
  let last = UNDECIDED;
  // The checks whose failure skips the rest of the list, with no `||` to catch it.
  let unguarded: ShellCheck[] = [];
  let reactionsBefore = shell.reactions;
  const final = commands.at(-1);
  const matters =
    operators.at(-1) !== '||' || final?.type !== 'Command' || !/^(?:true|:)$/.test(final.name?.text ?? '');
  for (const [index, command] of commands.entries()) {
    const needed = operators[index - 1] !== '||';
    const selects = last.succeeds !== undefined && shell.decidesComparisons;
    if (!selects) for (const check of enclosed(last).checks) unguarded.push(check);
    if (needed && unguarded.length > 0 && succeeds === false) succeeds = undefined;
    if (!needed) unguarded = [];
    last = UNDECIDED;
    reactionsBefore = shell.reactions;
    if (shell.jump || (index > 0 && succeeds === !needed)) continue;
    const action = (): CommandEffect =>
      index < commands.length - 1 ? asCondition(shell, () => run(shell, command), { matters }) : run(shell, command);
    const certain = index === 0 || succeeds === needed;
    last = certain ? action() : shell.branch([action, () => UNDECIDED])[0]!;
    succeeds = certain || last.succeeds === !needed ? last.succeeds : undefined;
  }
  const judges = enclosed(last).checks;
  // A jump, a `false`, an assignment or a block without checks after `&&` shows that the left side is a condition.
  const reacts = shell.reactions > reactionsBefore || (final?.type === 'Command' ? !final.name : judges.length === 0);
  const lost = (reacts ? [] : unguarded).flatMap((check) => {
    const loss = lossBefore(judges, check);
    return loss ? [{ check, loss }] : [];
  });
  return { succeeds, checks: last.checks, exempt: [...lost, ...(last.exempt ?? [])] };
}

/** `test A && test B` is two checks, `test -n "$ID" && ctl api DELETE ...` a condition, and with `--check` either. */
function lossBefore(judges: readonly ShellCheck[], { kind }: ShellCheck): Loss | undefined {
  if (kind === 'assertion' || judges.some((judge) => kind === 'request' || judge.kind === 'test')) return 'and-list';
  return judges.some(({ inspects }) => inspects) ? 'guard' : undefined;
}

function runIf(shell: Shell, clauses: readonly (If | Elif)[], otherwise: CompoundList | undefined): CommandEffect {
  const branches: CompoundList[] = [];
  for (const { clause, then } of clauses) {
    const { succeeds } = asCondition(shell, () => run(shell, clause), { probing: true });
    if (succeeds) return choose(shell, branches, then);
    if (succeeds === undefined) branches.push(then);
  }
  return choose(shell, branches, otherwise);
}

function runCase(shell: Shell, { word, items }: Case): CommandEffect {
  const text = consuming(shell, () => expandText(shell, word), true);
  const branches: CompoundList[] = [];
  const fallsThrough = items.some(({ terminator }) => terminator === ';&' || terminator === ';;&');
  for (const { pattern, body } of items) {
    const answers = pattern.map((choice) =>
      matchesPattern(shell.decidesComparisons ? text : UNKNOWN_PART, expandPattern(shell, choice)),
    );
    if (answers.includes(true) && !fallsThrough) return choose(shell, branches, body);
    if (answers.includes(undefined) || fallsThrough) branches.push(body);
  }
  return choose(shell, branches, undefined);
}

/** Runs one of `possible`, or else `fallback`. */
function choose(shell: Shell, possible: readonly CompoundList[], fallback: CompoundList | undefined): CommandEffect {
  const runBody = (body: CompoundList | undefined): CommandEffect => (body ? run(shell, body) : SUCCESS);
  if (possible.length === 0) return runBody(fallback);
  return anyOf(shell.branch([...possible, fallback].map((body) => () => runBody(body))));
}

function runFor(shell: Shell, { name, wordlist, body }: For): CommandEffect {
  const listsFiles = (word: NonNullable<For['wordlist']>[number]): boolean =>
    word.parts?.some((part) => part.type === 'Glob' && part.kind === 'star') ?? false;
  const fields = consuming(shell, () =>
    wordlist?.flatMap((word) =>
      expandWord(shell, word).map((field) => (listsFiles(word) ? { ...field, text: UNKNOWN_PART } : field)),
    ),
  );
  return looping(shell, () => {
    const passes: CommandEffect[] = [];
    const words = fields ?? shell.frame.positional.fields;
    for (const [index, { text, spread }] of words.entries()) {
      const isLast = shell.exhausted;
      const pass = (): CommandEffect => {
        shell.assignText(name.value, text);
        return runPass(shell, body, index < words.length - 1 || spread || text === UNKNOWN_PART);
      };
      passes.push(text === UNKNOWN_PART ? repeat(shell, pass) : pass());
      if (shell.jump === 'continue') shell.jump = undefined;
      if (shell.jump || isLast) break;
    }
    if (shell.jump === 'break') shell.jump = undefined;
    return anyOf(passes);
  });
}

function runWhile(shell: Shell, { clause, body }: While): CommandEffect {
  return repeat(shell, () => {
    shell.spend(clause.end - clause.pos);
    asCondition(shell, () => run(shell, clause));
    return runPass(shell, body);
  });
}

/** A loop that runs an unknown number of times: what its first pass changes is unknown in the second. */
function repeat(shell: Shell, pass: () => CommandEffect): CommandEffect {
  const maybe = (): CommandEffect[] => shell.branch([pass, () => UNDECIDED]);
  return looping(shell, () => anyOf([...maybe(), ...(shell.exhausted ? [] : maybe())]));
}

function looping(shell: Shell, action: () => CommandEffect): CommandEffect {
  // A pass may read what the pass before it set.
  return shell.notes.forgivingReads(
    () => shell.within({ inLoop: true }, action),
    (name) => shell.variables.get(name) !== undefined,
  );
}

function runPass(shell: Shell, body: CompoundList, anotherMayFollow = true): CommandEffect {
  shell.spend(body.end - body.pos);
  const outcome = run(shell, body);
  return anotherMayFollow ? moveOn(shell, outcome) : outcome;
}
