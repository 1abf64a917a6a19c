import { UNKNOWN_PART } from '../../routes/match.js';
import { HTTP_METHODS } from '../../routes/route.js';
import type { ReadingConfig } from '../model.js';
import { runText, through } from '../shell/builtins.js';
import { enclosed, UNDECIDED, type CommandEffect } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { baseName, isKnown, type Field } from '../shell/values.js';
import { runCurl } from './curl.js';
import { clientRoutes, noteDriven } from './described.js';
import { runHarness } from './harness.js';
import { runUtility } from './utilities.js';

const OUR_HARNESS = 'featuremap';
const MAX_WORDS = 1000;

/** Programs that run the command among their arguments. */
const LAUNCHERS =
  /^(?:env|timeout|time|command|exec|nohup|setsid|nice|stdbuf|sudo|xargs|npx|pnpm|yarn|bunx?|uvx?|poetry|node|python[\d.]*)$/;
/** Programs that may talk to the server in ways that we cannot read. */
const CLIENTS =
  /^(?:node|python[\d.]*|pytest|npx|npm|pnpm|yarn|bunx?|deno|tsx|uvx?|poetry|ruby|php|java|go|cargo|make|(?:ba)?sh|wget|https?|websocat|wscat)$/;

/** What stands between a launcher and its command: options, settings, durations and subcommands. */
const LAUNCHER_WORD = /^(?:-|\w+=|\d|\{\}$|(?:run|exec|dlx)$)/;
/** The commands of featuremap that are not control verbs. */
const OTHER_COMMANDS =
  /^(?:init|check|coverage|routes|ids|diff|snapshot|owners|affected|run|results|contract|comment|report|hook|baseline|explain|help|--version|-V|-h)$/;
const SHELLS = /^(?:ba)?sh$/;

/** The outside harnesses that a heading may name, as in "Driving it with node scripts/ctl.mjs and curl". */
export function harnessesIn(heading: string): string[] {
  const isEveryday = (name: string): boolean =>
    name === 'curl' || name === 'jq' || LAUNCHERS.test(name) || CLIENTS.test(name);
  return (heading.match(/[\w./-]*\w/g) ?? []).map(baseName).filter((name) => name !== OUR_HARNESS && !isEveryday(name));
}

/** Follows a command that is neither a builtin nor a function. `config.commands` holds every outside harness. */
export function runProgram(shell: Shell, words: readonly Field[], config: ReadingConfig): CommandEffect {
  const [first, option] = words;
  if (!first || (first.text === 'command' && /^-[vV]$/.test(option?.text ?? ''))) return UNDECIDED;
  if (words.length > MAX_WORDS) {
    shell.notes.opaque('program', first.text, first.at);
    return UNDECIDED;
  }
  const start = programIndex(words);
  const name = words[start]!;
  const program = baseName(name.text);
  const args = first.text === 'xargs' ? withInput(words.slice(start + 1), words) : words.slice(start + 1);

  if (program === OUR_HARNESS) {
    return OTHER_COMMANDS.test(args[0]?.text ?? '')
      ? UNDECIDED
      : runHarness(shell, { name, args, outside: false, config });
  }
  if (config.commands?.includes(program)) return runHarness(shell, { name, args, outside: true, config });
  if (program === 'curl') return runCurl(shell, name, args);

  // A harness in a variable, or one that no heading names, is known by the shared grammar.
  const verb = words.findIndex((_, index) => index > 0 && startsRequest(words, index));
  if (verb > 0 && !/^(?:echo|printf)$/.test(program)) {
    return runHarness(shell, { name: words[verb - 1]!, args: words.slice(verb), outside: true, config });
  }
  const code = SHELLS.test(program) ? args.findIndex(({ text }) => /^-[a-z]*c$/.test(text)) + 1 : 0;
  if (code > 0 && args[code]) {
    const stops = args.slice(0, code).some(({ text }) => /^(?:-[a-z]*e[a-z]*|errexit)$/.test(text));
    const unwatched = stops ? undefined : 'shell';
    const frame = { errexit: 'off', unwatched, foreign: true, positional: { fields: args.slice(code + 2) } } as const;
    return enclosed(shell.subshell(frame, () => runText(shell, args[code]!)));
  }
  const client = isClient(words.slice(0, start + 1), words);
  const routes = clientRoutes(client ? words : words.slice(start), config, client);
  if (routes) noteDriven(shell, routes, through(first, words));
  else if (client)
    shell.notes.opaque('program', /^[\w.-]+$/.test(program) ? program : baseName(first.text), through(first, words));
  return runUtility(shell, name, args);
}

/** Where the command stands that the launchers, if any, run. */
function programIndex(words: readonly Field[]): number {
  const launches = ({ text }: Field): boolean => LAUNCHERS.test(baseName(text));
  if (!launches(words[0]!)) return 0;
  return Math.max(
    0,
    words.findIndex((word) => !launches(word) && !LAUNCHER_WORD.test(word.text) && word.text !== UNKNOWN_PART),
  );
}

function startsRequest(words: readonly Field[], index: number): boolean {
  const verb = words[index]!.text;
  if (verb !== 'ws' && verb !== 'api') return false;
  const [second = '', third = ''] = words.slice(index + 1, index + 3).map(({ text }) => text);
  if (verb === 'ws') return /^(?:listen|start)$/.test(second) && third.startsWith('/');
  return HTTP_METHODS.includes(second) || (!isKnown(second) && third.startsWith('/'));
}

/** xargs puts its input where `-I` says, or else at the end. */
function withInput(args: readonly Field[], words: readonly Field[]): Field[] {
  const index = words.findIndex(({ text }) => text.startsWith('-I'));
  const placeholder = index < 0 ? undefined : words[index]!.text.slice(2) || words[index + 1]?.text;
  if (!placeholder) return [...args, { text: UNKNOWN_PART, at: words[0]!.at, spread: true }];
  return args.map((field) => ({ ...field, text: field.text.replaceAll(placeholder, UNKNOWN_PART) }));
}

/** `commands` are the launchers and the program among `words`. */
function isClient(commands: readonly Field[], words: readonly Field[]): boolean {
  // A one-liner mostly picks a field out of JSON.
  const inline = words.findIndex(({ text }) => /^-[cep]$/.test(text));
  const code =
    inline > 0 && /^(?:node|python)/.test(baseName(words[inline - 1]!.text)) ? words[inline + 1]?.text : undefined;
  if (code !== undefined && isKnown(code) && !/http|url|fetch|socket|client/i.test(code)) return false;
  const program = commands.at(-1)!.text;
  return commands.some(({ text }) => CLIENTS.test(baseName(text))) || program.includes('/') || !isKnown(program);
}
