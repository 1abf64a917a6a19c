import type { RecipeConfig } from '../../config/recipe-keys.js';
import { VERBS } from '../../grammar/definitions.js';
import { parseRoute } from '../../routes/route.js';
import { nearest } from '../../support/suggest.js';
import type { Shell } from '../shell/shell.js';
import type { Range } from '../shell/source.js';
import { isKnown, type Field } from '../shell/values.js';

// The verbs and client programs that the config describes.

export interface DescribedVerb {
  name: string;
  flags?: readonly string[];
  drives?: readonly string[];
}

/** The longest described verb that the words start with. */
export function describedVerb(args: readonly Field[], { verbs }: RecipeConfig): DescribedVerb | undefined {
  if (!verbs) return undefined;
  const words = args
    .map(({ text }) => text)
    .filter((word, index, all) => !/^--run(?:=|$)/.test(word) && all[index - 1] !== '--run');
  const [name] = Object.keys(verbs)
    .filter((verb) => verb.split(' ').every((word, index) => word === words[index]))
    .sort((a, b) => b.length - a.length);
  return name === undefined ? undefined : { name, ...verbs[name] };
}

/** Checks the flags against the description, and returns the words that are left for the shared grammar. */
export function withoutDescribedFlags(shell: Shell, args: readonly Field[], verb: DescribedVerb): Field[] {
  const labels = new Map(verb.flags?.map((usage) => usage.split(' ')).map(([flag = '', ...values]) => [flag, values]));
  const grammar = VERBS.filter(({ name, shared }) => shared && `${name} `.startsWith(`${verb.name} `));
  const sharedFlags = grammar.flatMap(({ flags }) =>
    flags.filter(({ shared }) => shared).map(({ name }) => `--${name}`),
  );
  const known = [...labels.keys(), ...sharedFlags, '--run', '--help'];
  const left: Field[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index]!;
    if (word.text === '--') return [...left, ...args.slice(index)];
    const [flag = '', inline] = word.text.split('=');
    const values = labels.get(flag);
    if (values) {
      index += Math.max(0, values.length - (inline === undefined ? 0 : 1));
      if (index < args.length || args.at(-1)?.spread) continue;
      shell.notes.mistake('badArguments', { message: `${flag} needs a value: ${values.join(' ')}` }, word.at);
    } else if (/^--\w[\w-]*$/.test(flag) && isKnown(flag) && !known.includes(flag) && !isOperand(args, index)) {
      const meant = nearest(flag, known);
      const help = meant ? `did you mean ${meant}?` : `if it is right, add it to recipes.verbs.${verb.name}.flags`;
      shell.notes.mistake('badArguments', { message: `${verb.name} has no flag ${flag}`, help }, word.at);
      // Its values cannot be told from other words, so the rest is not judged.
      return left;
    } else left.push(word);
  }
  return left;
}

/** In `--check FIELD OP VALUE`, the value may look like a flag. */
function isOperand(args: readonly Field[], index: number): boolean {
  return args[index - 3]?.text.startsWith('--check') ?? false;
}

/**
 * The routes of every described client whose words the command line holds; a path may be given by its end.
 * Only a program that `runsOthers` may stand before the client, so that `cat client.py` drives nothing.
 */
export function clientRoutes(
  words: readonly Field[],
  { clients = {} }: RecipeConfig,
  runsOthers: boolean,
): string[] | undefined {
  const holds = (wanted: string, position: number): boolean =>
    words.slice(0, position > 0 || runsOthers ? undefined : 1).some(({ text }) => `/${text}`.endsWith(`/${wanted}`));
  const found = Object.entries(clients).filter(([command]) => command.split(' ').every(holds));
  return found.length > 0 ? found.flatMap(([, routes]) => routes) : undefined;
}

export function noteDriven(shell: Shell, routes: readonly string[], at: Range): void {
  for (const route of routes.flatMap((text) => parseRoute(text) ?? [])) {
    shell.notes.call({ ...route, span: shell.notes.span(at), expects: [], query: [], fields: [], described: true });
  }
}
