import type { CommandNode, CompoundList, ParsedScript } from 'unbash';
import { UNKNOWN_PART } from '../../routes/match.js';
import type { Loss } from '../model.js';
import type { Notes } from '../notes.js';
import type { ShellCheck, CommandEffect } from './outcome.js';
import type { Range } from './source.js';
import type { Field } from './values.js';
import type { Variable, Variables } from './variables.js';

/** Characters of commands and values that one script may work through, beyond ten times its own length. */
const BUDGET = 300_000;
const MAX_VALUE_LENGTH = 16_384;
const MAX_DEPTH = 16;
/** Commands within commands, past which no call is followed: the parser bounds one text, and this their sum. */
const MAX_NESTING = 200;

/** What holds for the code that is running now, and ends with it. */
export interface ShellFrame {
  /** `lost` inside `$(...)`, where bash drops `-e` unasked; `off` where the author chose to go without. */
  errexit: 'on' | 'lost' | 'off';
  /** Why `-e` is off where the author did not say so, and may count on it. */
  unwatched?: Extract<Loss, 'condition' | 'shell'>;
  /** Maps a node to the script's text: nodes of a trap string or of `eval` have offsets of their own. */
  place: (node: Range) => Range;
  /** In a function of the shared script: that script's text. All that happens there is placed at the call. */
  sharedText?: string;
  /** `$1` and on. A function shares them with no caller. */
  positional: { fields: readonly Field[] };
  /** The values that the running function's `local` has hidden. */
  hidden?: Map<string, Variable | undefined>;
  /** Under `if` or `!`, where failing may be the point. */
  probing?: boolean;
  inLoop?: boolean;
  /** In another shell, whose environment we do not know. */
  foreign?: boolean;
  /** In the login command of this identity. */
  login?: string;
  depth: number;
}

/** What the interpreter leaves to others, and what they ask of it in turn. */
export interface Hooks {
  runScript(shell: Shell, script: ParsedScript): CommandEffect;
  runBody(shell: Shell, body: CommandNode | CompoundList): CommandEffect;
  /** A command that is neither a builtin nor a function. */
  runProgram(shell: Shell, words: readonly Field[]): CommandEffect;
}

/** The state of one script while it is followed. */
export class Shell {
  frame: ShellFrame = { errexit: 'on', place: (node) => node, positional: { fields: [] }, depth: 0 };
  /** Set while a `break`, `continue`, `return` or `exit` is under way. */
  jump?: string;
  inheritsErrexit = false;
  nesting = 0;
  /** How many jumps and `false` commands have been seen. */
  reactions = 0;
  readonly functions = new Map<
    string,
    { body: CommandNode | CompoundList; place?: ShellFrame['place']; sharedText?: string }
  >();
  /** By signal; each runs its string. */
  readonly traps = new Map<string, () => void>();
  /** The identities whose login has been followed. */
  readonly logins = new Set<string>();
  /** Checks started with `&`, and not yet waited for. */
  background: ShellCheck[] = [];
  /** The checks in the substitutions of the command that is being expanded. */
  substituted: ShellCheck[] = [];
  private budget: number;

  constructor(
    readonly text: string,
    readonly variables: Variables,
    readonly notes: Notes,
    readonly hooks: Hooks,
  ) {
    this.budget = BUDGET + 10 * text.length;
  }

  spend(characters: number): void {
    this.budget -= characters;
  }

  /** From here on each command is still seen once, but no value, further pass or call is followed. */
  get exhausted(): boolean {
    return this.budget < 0;
  }

  get canDescend(): boolean {
    return !this.exhausted && this.frame.depth < MAX_DEPTH && this.nesting < MAX_NESTING;
  }

  /** In a loop or function, a comparison picks among passes or calls. Elsewhere it is there because the answer varies. */
  get decidesComparisons(): boolean {
    return this.frame.inLoop === true || this.frame.depth > 0;
  }

  within<T>(changes: Partial<ShellFrame>, action: () => T): T {
    const outer = this.frame;
    const inner = (this.frame = { ...outer, ...changes });
    const result = action();
    // A `set +e` in a loop or function outlasts it.
    this.frame = 'errexit' in changes ? outer : { ...outer, errexit: inner.errexit };
    return result;
  }

  subshell<T>(changes: Partial<ShellFrame>, action: () => T): T {
    const { errexit, positional } = this.frame;
    let result!: T;
    this.variables.isolate(() => {
      result = this.within({ errexit, positional: { ...positional }, hidden: undefined, ...changes }, action);
    });
    this.jump = undefined;
    return result;
  }

  /** Runs each branch from the same state, and goes on with what they have in common. */
  branch(branches: readonly (() => CommandEffect)[]): CommandEffect[] {
    const outcomes: CommandEffect[] = [];
    const changes = branches.map((action) =>
      this.variables.isolate(() => {
        outcomes.push(action());
        this.jump = undefined;
      }),
    );
    this.variables.join(changes);
    return outcomes;
  }

  /** `optional` where the script allows for its absence, as in `${NAME:-}`. */
  read(name: string, node: Range, optional = false): Variable | undefined {
    const variable = this.variables.get(name);
    if (variable) this.notes.borrow(name, variable.setBy, this.frame.place(node));
    else if (!optional && !this.frame.foreign) this.notes.unset(name, this.frame.place(node));
    return variable && this.exhausted ? { ...variable, items: undefined } : variable;
  }

  assign(name: string, items?: Variable['items']): void {
    const length = items?.reduce((sum, { text }) => sum + text.length + 1, 0) ?? 0;
    this.variables.set(name, {
      items: length > MAX_VALUE_LENGTH ? undefined : items,
      setBy: this.notes.recipe === undefined ? [] : [this.notes.recipe],
      exported: this.variables.get(name)?.exported,
    });
  }

  assignText(name: string, text = UNKNOWN_PART): void {
    this.assign(name, [{ text }]);
  }

  /** Records a failure that goes unnoticed, unless the author has turned `-e` off. */
  lose(check: ShellCheck, loss: Loss, tentative = false): void {
    if (this.frame.errexit !== 'off') this.notes.deadCheck(check, loss, tentative);
  }
}
