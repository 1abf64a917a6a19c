// What the runner asks about a script's layout.
import { parse, type CompoundList, type Statement, type SyntaxNode } from 'unbash';
import type { ShellBlock } from '../map/model.js';
import { ShellSource, type Range } from './shell/source.js';
import { walk } from './shell/syntax.js';

type ShellNode = Statement['command'] | CompoundList;

export interface LineRange {
  first: number;
  last: number;
}

const CHANGES_A_VARIABLE = /\+\+|--|(?<![<>=!])=(?!=)|<<=|>>=/;

/** The lines of the whole command that a line is part of, with its pipeline, its `&&` list and its here-documents. */
export function commandAround(blocks: readonly ShellBlock[], line: number): LineRange {
  const source = new ShellSource(blocks);
  const around = { first: line, last: line };
  walk(parse(source.text), (node) => {
    if (node.type !== 'Statement' || holdsStatements(node.command)) return;
    const { line: first, endLine: last } = source.span({ pos: node.pos, end: endOf(node) });
    if (first > line || last < line) return;
    [around.first, around.last] = [Math.min(around.first, first), Math.max(around.last, last)];
  });
  return around;
}

/** Whether no command follows the one at this line. */
export function isLastCommand(blocks: readonly ShellBlock[], line: number): boolean {
  const source = new ShellSource(blocks);
  const last = parse(source.text).commands.at(-1);
  return last !== undefined && source.span(last).line <= line;
}

function holdsStatements(node: ShellNode): boolean {
  if (node.type === 'AndOr' || node.type === 'Pipeline') return node.commands.some(holdsStatements);
  if (node.type === 'Redirected') return holdsStatements(node.command);
  return !['Command', 'TestCommand', 'ArithmeticCommand'].includes(node.type);
}

function endOf(statement: SyntaxNode & Range): number {
  let { end } = statement;
  walk(statement, (node) => {
    if (node.type === 'HereDoc') end = Math.max(end, node.closing?.end ?? 0);
  });
  return end;
}

/**
 * The first line with a check that bash before 4.1 runs past when it fails: there `-e` heeds only simple commands. The
 * last command of a script or a function is safe, since its status is handed on.
 */
export function checkThatOldBashMisses(blocks: readonly ShellBlock[]): number | undefined {
  const source = new ShellSource(blocks);
  const [missed] = missedAmong(parse(source.text).commands, true);
  return missed && source.span(missed).line;
}

function missedAmong(statements: readonly Statement[], endsLast: boolean): Range[] {
  return statements.flatMap(({ command, background }, index) =>
    background ? [] : missedIn(command, endsLast && index === statements.length - 1),
  );
}

function missedIn(node: ShellNode | undefined, isLast: boolean): Range[] {
  const itself = (isCompound: boolean): Range[] => (node && isCompound && !isLast ? [node] : []);
  switch (node?.type) {
    case 'TestCommand':
      return itself(true);
    case 'ArithmeticCommand':
      return itself(!CHANGES_A_VARIABLE.test(node.body));
    case 'Subshell':
      return [...itself(true), ...missedIn(node.body, true)];
    case 'Pipeline':
      if (node.prefixes.some(({ type }) => type === 'Negation')) return [];
      if (node.commands.length === 1) return missedIn(node.commands[0], isLast);
      return [
        ...itself(node.commands.at(-1)?.type !== 'Command'),
        ...node.commands.flatMap((one) => missedIn(one, true)),
      ];
    case 'Redirected': {
      const readsFile = node.redirects.some((redirect) => redirect.type === 'Redirect' && redirect.operator === '<');
      return [...itself(readsFile), ...missedIn(node.command, isLast)];
    }
    case 'AndOr':
      return missedIn(node.commands.at(-1), isLast);
    case 'CompoundList':
      return missedAmong(node.commands, isLast);
    case 'BraceGroup':
      return missedIn(node.body, isLast);
    case 'Function':
      return missedIn(node.body, true);
    case 'If':
      return [node.then, ...node.elif.map(({ then }) => then), node.else].flatMap((body) => missedIn(body, isLast));
    case 'Case':
      return node.items.flatMap(({ body }) => missedIn(body, isLast));
    case 'For':
    case 'ArithmeticFor':
    case 'Select':
    case 'While':
      return missedIn(node.body, false);
    default:
      return [];
  }
}
