import { parse } from 'unbash';
import type { Identities } from '../config/identity-keys.js';
import type { RecipeConfig } from '../config/recipe-keys.js';
import type { Family, ShellBlock } from '../map/model.js';
import { getOrCreate } from '../support/collections.js';
import { nearest } from '../support/suggest.js';
import { initialVariables, isAlwaysSet, isCredential, isNamedAfterHarness } from './environment.js';
import { readMarkers } from './markers.js';
import type { FamilyProgram, ReadingConfig, Script, UnsetRead } from './model.js';
import { Notes } from './notes.js';
import { harnessesIn, runProgram } from './programs/dispatch.js';
import { blocksOf, type SharedScript } from './shared.js';
import { run, runList } from './shell/interpreter.js';
import { Shell, type Hooks } from './shell/shell.js';
import { ShellSource } from './shell/source.js';
import { findSyntaxFault } from './shell/syntax.js';
import type { Variables } from './shell/variables.js';

export const MAX_SCRIPT_LENGTH = 500_000;
/** Beyond this many, unset variables get no spelling suggestion. */
const MAX_SUGGESTIONS = 50;

/** Follows a family's preconditions and recipes in order, as a replay would, and runs nothing. */
export function readProgram(
  family: Family,
  config: RecipeConfig = {},
  identities: Identities = {},
  shared?: SharedScript,
): FamilyProgram {
  const commands = [family.harness ?? '', ...(config.commands ?? [])].flatMap(harnessesIn);
  return new FamilyReader({ ...config, commands, identities }).read(family, shared);
}

/** Every family makes the shared script's calls, on its own server. */
function takeOverCalls(preconditions: Script, shared: Script, file: string): void {
  const span = { line: 1, column: 1, endLine: 1, endColumn: 1 };
  const calls = shared.calls.map((call) => ({
    ...call,
    span,
    shared: { file, ...call.span },
    query: call.query.map((parameter) => ({ ...parameter, span })),
    fields: call.fields.map((field) => ({ ...field, span })),
    body: call.body && { ...call.body, span },
  }));
  preconditions.calls.unshift(...calls);
  preconditions.opaqueCalls.unshift(...shared.opaqueCalls.map((call) => ({ ...call, span })));
}

class FamilyReader {
  private readonly variables: Variables;
  private readonly hooks: Hooks;
  /** By variable, the recipes that set it, whether or not that lasts. */
  private readonly setters = new Map<string, number[]>();
  private readonly earlierFunctions = new Set<string>();
  private readonly sharedFunctions: Shell['functions'] = new Map();
  private assignsUnseen = false;
  private suggestions = 0;

  constructor(private readonly config: ReadingConfig) {
    this.variables = initialVariables(config);
    this.hooks = {
      runScript: (shell, script) => runList(shell, script.commands),
      runBody: run,
      runProgram: (shell, words) => {
        const [name] = words;
        if (name && this.earlierFunctions.has(name.text) && !shell.notes.assignsUnseen)
          shell.notes.add('lostFunctions', { text: name.text, span: shell.notes.span(name.at) }, name.text);
        return runProgram(shell, words, config);
      },
    };
  }

  read(family: Family, sharedScript?: SharedScript): FamilyProgram {
    const shared = sharedScript && { ...sharedScript, script: this.readShared(sharedScript) };
    const preconditions = this.readScript(family.preconditions, undefined, true);
    if (shared) takeOverCalls(preconditions, shared.script, shared.file);
    const recipes = family.recipes.map(({ blocks, blocked, knownBug }, index) =>
      this.readScript(blocks, index, !blocked && !knownBug),
    );
    for (const [index, script] of [preconditions, ...recipes].entries()) this.explainUnsetReads(script, index - 1);
    return { file: family.file, ...(shared && { shared }), preconditions, recipes };
  }

  private readShared(shared: SharedScript): Script {
    const script = this.readScript(blocksOf(shared), undefined, true, ({ functions, text }) => {
      for (const [name, { body }] of functions) this.sharedFunctions.set(name, { body, sharedText: text });
    });
    this.explainUnsetReads(script, -1);
    return script;
  }

  /** A script that does not run to its end hands on no variables. */
  private readScript(
    blocks: readonly ShellBlock[],
    recipe: number | undefined,
    handsOn: boolean,
    atEnd?: (shell: Shell) => void,
  ): Script {
    const source = new ShellSource(blocks);
    const notes = new Notes(source, recipe);
    notes.assignsUnseen = this.assignsUnseen;
    let bugMarkers: Script['bugMarkers'] = [];
    const changes = this.variables.isolate(() => (bugMarkers = this.follow(source, notes, atEnd)));
    for (const [name, variable] of changes) {
      if (handsOn) this.variables.set(name, variable);
      if (recipe !== undefined && variable?.setBy.includes(recipe))
        getOrCreate(this.setters, name, () => []).push(recipe);
    }
    if (handsOn) this.assignsUnseen = notes.assignsUnseen;
    const script = { ...notes.finish(), bugMarkers };
    for (const read of script.unsetReads ?? []) read.similar = this.similarTo(read.name, changes.keys());
    return script;
  }

  private follow(source: ShellSource, notes: Notes, atEnd?: (shell: Shell) => void): Script['bugMarkers'] {
    const { text } = source;
    if (text.length > MAX_SCRIPT_LENGTH) {
      const message = `the script is longer than ${MAX_SCRIPT_LENGTH} characters`;
      notes.mistake('syntaxErrors', { message, help: 'move its data to a file' }, { pos: 0, end: 1 });
      notes.assignsUnseen = true;
      return [];
    }
    const script = parse(text);
    const fault = findSyntaxFault(script, text);
    if (fault) {
      notes.mistake('syntaxErrors', fault, fault.at);
      // The parser's best reading still shows the calls, which keeps one slip from becoming many findings.
      notes.assignsUnseen = true;
    }
    const shell = new Shell(text, this.variables, notes, this.hooks);
    for (const [name, defined] of this.sharedFunctions) shell.functions.set(name, defined);
    runList(shell, script.commands);
    atEnd?.(shell);
    shell.jump = undefined;
    for (const trap of [...shell.traps.values()]) trap();
    for (const name of shell.functions.keys())
      if (!this.config.commands?.includes(name)) this.earlierFunctions.add(name);
    return readMarkers(script, source, notes, this.config.commands?.length !== 0);
  }

  private similarTo(name: string, alsoSet: Iterable<string>): string | undefined {
    if (name.length < 4 || isAlwaysSet(name) || this.suggestions++ > MAX_SUGGESTIONS) return undefined;
    const others = [...this.variables.names(), ...alsoSet].filter((other) => other !== name);
    return nearest(name, others, name.length > 5 ? 2 : 1);
  }

  private explainUnsetReads(script: Script, recipe: number): void {
    const explain = (read: UnsetRead): UnsetRead[] => {
      if (isAlwaysSet(read.name) || isNamedAfterHarness(read.name, this.config)) return [];
      const setters = this.setters.get(read.name) ?? [];
      const setBy = setters.findLast((index) => index < recipe) ?? setters[0];
      const isSetEarlier = setBy !== undefined && setBy < recipe;
      return !isSetEarlier && !read.similar && isCredential(read.name) ? [] : [{ ...read, setBy }];
    };
    const reads = script.unsetReads?.flatMap(explain);
    if (reads?.length) script.unsetReads = reads;
    else delete script.unsetReads;
  }
}
