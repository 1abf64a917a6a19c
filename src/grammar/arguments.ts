import { nearest } from '../support/suggest.js';
import { VERBS, type VerbDefinition } from './definitions.js';
import { CHECK_FLAGS, type FlagDefinition, type ValueDefinition } from './flags.js';
import { isJsonPath } from './json-path.js';
import { isOperator, OPERATOR_NAMES, takesValue } from './operators.js';
import { operandFault, valueFault, type ValueFault } from './values.js';

/** `index` is the word's place in the parsed list. In `--flag=value`, both have the same. */
export interface Argument {
  text: string;
  index: number;
}

export interface FlagUse {
  /** The long name, without dashes. */
  name: string;
  index: number;
  values: Argument[];
}

export interface ArgumentProblem extends ValueFault {
  /** The offending word. */
  index: number;
  /** The call can still be made, and a linter should say so all the same. */
  advisory?: boolean;
  /** The word names no verb or flag of ours. */
  unknownWord?: boolean;
}

export interface CommandLine {
  /** Absent when the verb is wrong, not known, or an outside harness's own. */
  verb?: VerbDefinition;
  positionals: Argument[];
  flags: FlagUse[];
  /** The words after `--`. */
  rest: string[];
  problems: ArgumentProblem[];
  /** A word that is not understood may stand for any arguments. */
  incomplete: boolean;
}

export interface ParseOptions {
  /** False for a word whose value only the shell will know. Such a word is never faulted. */
  isKnown?: (text: string) => boolean;
  /** Judge only what outside harnesses share, and let their other verbs and flags pass. */
  outside?: boolean;
}

/** Parses the words after the harness's name. It never throws: what is wrong is in `problems`. */
export function parseArguments(words: readonly string[], options: ParseOptions = {}): CommandLine {
  return new Parser(words, options.isKnown ?? (() => true), options.outside ?? false).parse();
}

export function hasFlag({ flags }: CommandLine, name: string): boolean {
  return flags.some((use) => use.name === name);
}

/** The words of each use of a flag. */
export function usesOf({ flags }: CommandLine, name: string): string[][] {
  return flags.filter((use) => use.name === name).map((use) => use.values.map(({ text }) => text));
}

export function valuesOf(invocation: CommandLine, name: string): string[] {
  return usesOf(invocation, name).flat();
}

export function valueOf(invocation: CommandLine, name: string): string | undefined {
  return valuesOf(invocation, name).at(-1);
}

const FIELD_VALUE: ValueDefinition = { label: 'FIELD', type: 'field' };
const HEADER_NAME: ValueDefinition = { label: 'NAME', type: 'headerName' };

class Parser {
  private readonly result: CommandLine = { positionals: [], flags: [], rest: [], problems: [], incomplete: false };
  private readonly queue: Argument[];

  constructor(
    words: readonly string[],
    private readonly isKnown: (text: string) => boolean,
    private readonly outside: boolean,
  ) {
    this.queue = words.map((text, index) => ({ text, index }));
  }

  parse(): CommandLine {
    const start = this.takeVerbWord();
    const verb = start && this.readVerb(start);
    if (!start && !this.outside) this.report(0, { message: 'a verb is missing' });
    if (!start || !verb) return this.result;
    this.result.verb = verb;
    for (let word = this.queue.shift(); word; word = this.queue.shift()) {
      if (word.text === '--' && verb.command) this.result.rest = this.queue.splice(0).map(({ text }) => text);
      else if (word.text === '--') this.result.positionals.push(...this.queue.splice(0));
      else if (/^(--|-[a-z]$)/i.test(word.text)) this.readFlag(verb, word);
      else this.result.positionals.push(word);
    }
    this.checkPositionals(verb, start.index);
    this.checkCombination(verb, start.index);
    this.checkBody();
    return this.result;
  }

  /** `--run DIR` may stand before either word of the verb. */
  private takeVerbWord(): Argument | undefined {
    let at = 0;
    for (let word; (word = this.queue[at]?.text) && /^--run(=|$)/.test(word);) at += word === '--run' ? 2 : 1;
    return this.queue.splice(at, 1)[0];
  }

  private readVerb(first: Argument): VerbDefinition | undefined {
    const verbs = VERBS.filter((verb) => verb.shared || !this.outside);
    const single = verbs.find(({ name }) => name === first.text);
    if (single) return single;
    const actions = verbs.filter(({ name }) => name.startsWith(`${first.text} `));
    const word = actions.length > 0 ? this.takeVerbWord() : first;
    const found = actions.find(({ name }) => name === `${first.text} ${word?.text}`);
    if (found || (word && !this.isKnown(word.text))) return found;

    const names = [...new Set(actions.length > 0 ? actions.map(wordOf(1)) : verbs.map(wordOf(0)))];
    const suggestion = word && nearest(word.text, names, this.outside ? 1 : undefined);
    if (this.outside && (actions.length === 0 || !suggestion)) return undefined;
    this.report((word ?? first).index, {
      message: word
        ? `there is no verb "${word === first ? '' : `${first.text} `}${word.text}"`
        : `${first.text} needs an action`,
      unknownWord: word !== undefined,
      help: suggestion ? `did you mean ${suggestion}?` : `use one of ${names.join(', ')}`,
    });
    return undefined;
  }

  private readFlag(verb: VerbDefinition, word: Argument): void {
    const [, spelling = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(word.text) ?? [];
    const flags = verb.flags.filter((flag) => flag.shared || !this.outside);
    const flag = flags.find(({ name, short }) => spelling === `--${name}` || (short && spelling === `-${short}`));
    if (!flag) return this.skipFlag(verb, flags, { text: spelling, index: word.index });

    if (!flag.repeats && !this.outside && hasFlag(this.result, flag.name)) {
      this.report(word.index, { message: `--${flag.name} is given twice`, help: 'only one can take effect' });
    }
    if (inline !== undefined && flag.values.length === 0) {
      this.report(word.index, { message: `--${flag.name} takes no value` });
    } else if (inline !== undefined) this.queue.unshift({ text: inline, index: word.index });
    const values =
      flag.values === 'check'
        ? this.readCheck(`--${flag.name}`, word.index, this.queue)
        : flag.values.flatMap((value) => this.readValue(verb, flag, value, word.index));
    if (CHECK_FLAGS.includes(flag.name) && values[0]) this.checkValue(`--${flag.name}`, FIELD_VALUE, values[0]);
    if (flag.name === 'check-header' && values[0] && !this.outside)
      this.checkValue('--check-header', HEADER_NAME, values[0]);
    this.result.flags.push({ name: flag.name, index: word.index, values });
  }

  private skipFlag(verb: VerbDefinition, flags: FlagDefinition[], { text, index }: Argument): void {
    this.result.incomplete = true;
    if (!this.isKnown(text)) return;
    const names = flags.map(({ name }) => `--${name}`);
    const suggestion = nearest(text, names, this.outside ? (text.length > 7 ? 2 : 1) : undefined);
    const isOurs = verb.flags.some(({ name }) => text === `--${name}`);
    if (this.outside && (isOurs || !suggestion)) return;
    this.report(index, {
      message: `${verb.name} has no flag ${text}`,
      unknownWord: true,
      help: suggestion ? `did you mean ${suggestion}?` : `see featuremap ${verb.name} --help`,
    });
  }

  private readValue(verb: VerbDefinition, flag: FlagDefinition, value: ValueDefinition, index: number): Argument[] {
    const [word] = this.queue;
    if (!word || (word.index !== index && verb.flags.some(({ name }) => word.text === `--${name}`))) {
      this.report(index, { message: `--${flag.name} needs a value: ${value.label}` });
      return [];
    }
    this.checkValue(`--${flag.name}`, value, word);
    return this.queue.splice(0, 1);
  }

  /** Takes SUBJECT OP [VALUE] from `words`. The operator decides, so a value may look like a flag. */
  private readCheck(owner: string, index: number, words: Argument[]): Argument[] {
    const [subject, operator, value] = words;
    if (operator && isOperator(operator.text)) {
      if (!takesValue(operator.text)) return words.splice(0, 2);
      if (!value) this.report(operator.index, { message: `${operator.text} needs a value` });
      else if (this.isKnown(value.text))
        this.report(value.index, operandFault(operator.text, value.text, this.outside));
      return words.splice(0, 3);
    }
    const end = words.findIndex(({ text }) => text.startsWith('--'));
    const taken = words.splice(0, Math.min(3, end === -1 ? 3 : end));
    if ([subject, operator].some((word) => word && taken.includes(word) && !this.isKnown(word.text))) {
      // With three words in place, the second is the operator whatever the first may be.
      if (taken.length < 3 || !operator || !this.isKnown(operator.text)) return taken;
    }
    if (!operator || taken.length < 2)
      this.report(index, { message: `${owner} needs an operator, as in "name eq rex"` });
    else {
      const suggestion = nearest(operator.text, OPERATOR_NAMES, operator.text.length > 3 ? 2 : 1);
      this.report(operator.index, {
        message: `there is no operator "${operator.text}"`,
        help: suggestion ? `did you mean ${suggestion}?` : `use one of ${OPERATOR_NAMES.join(', ')}`,
      });
    }
    return taken;
  }

  private checkValue(owner: string, value: ValueDefinition, { text, index }: Argument): void {
    const fault = this.isKnown(text) ? valueFault(owner, value, text, this.outside) : undefined;
    // The answer may have a key of just that spelling, which only the call can tell.
    const mayBeKey = value.type === 'field' && !isJsonPath(text);
    this.report(index, fault && mayBeKey ? { ...fault, advisory: true } : fault);
  }

  private checkPositionals({ name, positionals: wanted, command }: VerbDefinition, index: number): void {
    const given = [...this.result.positionals];
    const mayExpand = given.some(({ text }) => !this.isKnown(text));
    if (wanted === 'comparison') {
      if (given.length > 0) this.readCheck(name, index, given);
    } else {
      // An unknown word may be several or none, which moves the words after it.
      const aligned = !mayExpand || given.length === wanted.length;
      for (const value of wanted) {
        const word = given.shift();
        if (word && aligned) this.checkValue(name, value, word);
        else if (!word && mayExpand) this.result.incomplete = true;
        else if (!word && !this.result.incomplete) this.report(index, { message: `${name} needs ${value.label}` });
      }
    }
    if (given.some(({ text }) => !this.isKnown(text))) this.result.incomplete = true;
    if (given[0] && !this.result.incomplete) {
      const help = command ? 'put -- before the command' : 'quote a value that holds spaces';
      this.report(given[0].index, { message: `${name} does not expect "${given[0].text}"`, help });
    } else if (command && this.result.rest.length === 0 && !this.result.incomplete) {
      this.report(index, { message: `${name} needs a command after --` });
    }
  }

  private checkCombination(verb: VerbDefinition, index: number): void {
    if (this.outside) return;
    for (const { name, required, needs } of this.result.incomplete ? [] : verb.flags) {
      const use = this.result.flags.find((each) => each.name === name);
      if (required && !use) this.report(index, { message: `${verb.name} needs --${name}` });
      if (needs && use && !hasFlag(this.result, needs))
        this.report(use.index, { message: `--${name} needs --${needs}` });
    }
    const clashes = new Map<FlagUse, FlagUse>();
    for (const group of verb.exclusive ?? []) {
      const [first, ...others] = this.result.flags.filter(({ name }) => group.includes(name));
      const second = others.find(({ name }) => name !== first?.name);
      if (first && second) clashes.set(second, first);
    }
    for (const [second, first] of clashes) {
      this.report(second.index, { message: `--${second.name} cannot go with --${first.name}` });
    }
  }

  /** A malformed body is how a recipe provokes a 4xx. */
  private checkBody(): void {
    const [body] = this.result.flags.find(({ name }) => name === 'json')?.values ?? [];
    const expected = valueOf(this.result, 'expect') ?? '';
    if (!body || !this.isKnown(body.text) || !this.isKnown(expected) || this.result.incomplete) return;
    if (this.result.verb?.name !== 'api' || expected.split(',').every((status) => status.trim().startsWith('4')))
      return;
    try {
      JSON.parse(body.text);
    } catch (error) {
      const help = 'mend it, or add --expect 4xx if it is malformed on purpose';
      const message = `--json is not valid JSON: ${(error as SyntaxError).message}`;
      this.result.problems.push({ index: body.index, message, help, advisory: true });
    }
  }

  private report(index: number, fault: Omit<ArgumentProblem, 'index'> | undefined): void {
    if (fault) this.result.problems.push({ index, ...fault });
  }
}

function wordOf(place: number): (verb: VerbDefinition) => string {
  return ({ name }) => name.split(' ')[place] ?? name;
}
