import { VERBS, type VerbDefinition } from './definitions.js';
import type { FlagDefinition } from './flags.js';
import { OPERATOR_NAMES } from './operators.js';

/** The help of a verb (`api`, `ws listen`), or of all that start with a word (`ws`). */
export function helpFor(name: string): string {
  const verb = VERBS.find((each) => each.name === name);
  const actions = VERBS.filter((each) => each.name.startsWith(`${name} `));
  const sections = verb ? verbHelp(verb) : groupHelp(name, actions);
  return `${sections.join('\n\n')}\n`;
}

function verbHelp(verb: VerbDefinition): string[] {
  const takesEvents = verb.flags.some(({ name }) => name === 'expect-kind');
  return [
    `Usage: featuremap ${usageOf(verb)} [options]${verb.command ? ' -- COMMAND...' : ''}`,
    verb.summary,
    `Options:\n${table(verb.flags.map((flag) => [spellingOf(flag), meaningOf(flag)]))}`,
    `OP is one of: ${OPERATOR_NAMES.join(' ')}`,
    ...(takesEvents ? ["EVENT is a kind, checks on the event, or both: 'tool_call && tool eq read'"] : []),
    `Example:\n  ${verb.example}`,
  ];
}

function groupHelp(name: string, actions: readonly VerbDefinition[]): string[] {
  return [
    `Usage: featuremap ${name} ACTION [options]`,
    `Actions:\n${table(actions.map((verb) => [usageOf(verb), verb.summary]))}`,
    `Examples:\n${actions.map(({ example }) => `  ${example}`).join('\n')}`,
  ];
}

function usageOf({ name, positionals }: VerbDefinition): string {
  return [
    name,
    ...(positionals === 'comparison' ? ['[ACTUAL OP [EXPECTED]]'] : positionals.map(({ label }) => label)),
  ].join(' ');
}

function spellingOf({ name, short, values }: FlagDefinition): string {
  const labels = values === 'check' ? ['FIELD OP [VALUE]'] : values.map(({ label }) => label);
  return [short && `-${short},`, `--${name}`, ...labels].filter(Boolean).join(' ');
}

function meaningOf({ help, values, repeats }: FlagDefinition): string {
  const choices = values === 'check' ? undefined : values[0]?.choices;
  return `${help}${choices ? `: ${choices.join(', ')}` : ''}${repeats ? ' (repeats)' : ''}`;
}

function table(rows: readonly [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
