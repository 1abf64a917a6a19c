import type { RecipeConfig } from '../../config/recipe-keys.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import { HTTP_METHODS } from '../../routes/route.js';
import { runText, through } from '../shell/builtins.js';
import { enclosed, UNDECIDED, type Outcome } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { baseName, isKnown, type Field } from '../shell/values.js';
import { runCurl } from './curl.js';
import { clientRoutes, noteDriven } from './described.js';
import { runHarness } from './harness.js';
import { runUtility } from './utilities.js';

export const OUR_HARNESS = 'featuremap';

/** Programs that run the command among their arguments. */
const LAUNCHERS =
  /^(?:env|timeout|time|command|exec|nohup|setsid|nice|stdbuf|sudo|xargs|npx|pnpm|yarn|bunx?|uvx?|poetry|node|python[\d.]*)$/;
/** Programs that may talk to the server in ways that we cannot read. */
const CLIENTS =
  /^(?:node|python[\d.]*|pytest|npx|npm|pnpm|yarn|bunx?|deno|tsx|uvx?|poetry|ruby|php|java|go|cargo|make|(?:ba)?sh|wget|https?|websocat|wscat)$/;

/** Follows a command that is neither a builtin nor a function. `config.commands` holds every outside harness. */
export function runProgram(shell: Shell, words: readonly Field[], config: RecipeConfig): Outcome {
  const isHarness = (name: string): boolean => name === OUR_HARNESS || (config.commands?.includes(name) ?? false);
  const [first] = words;
  if (!first) return UNDECIDED;
  const isLauncher = LAUNCHERS.test(baseName(first.text)) || !isKnown(baseName(first.text));
  const launched = isLauncher
    ? words.findIndex(({ text }) => isHarness(baseName(text)) || /^(?:curl|bash|sh)$/.test(text))
    : 0;
  const [name = first, ...given] = words.slice(Math.max(launched, 0));
  const program = baseName(name.text);
  if (/^-[vV]$/.test(words[1]?.text ?? '') && first.text === 'command') return UNDECIDED;
  const args = first.text === 'xargs' ? withInput(given, words) : given;

  if (isHarness(program)) {
    const isOtherCommand = program === OUR_HARNESS && OTHER_COMMANDS.test(args[0]?.text ?? '');
    return isOtherCommand ? UNDECIDED : runHarness(shell, { name, args, outside: program !== OUR_HARNESS, config });
  }
  // A harness in a variable, or under a heading that names none, is known by the shared grammar.
  const verb =
    isLauncher || !config.commands?.length
      ? words.findIndex((_, index) => index > 0 && startsRequest(words, index))
      : -1;
  if (verb === 1 ? !/^(?:echo|printf)$/.test(program) : verb > 1 && isLauncher) {
    return runHarness(shell, { name: words[verb - 1]!, args: words.slice(verb), outside: true, config });
  }
  if (program === 'curl') return runCurl(shell, name, args);

  const code = /^(?:ba)?sh$/.test(program) ? args.findIndex(({ text }) => /^-[a-z]*c$/.test(text)) + 1 : 0;
  if (code > 0 && args[code]) {
    const frame = { errexit: 'off', foreign: true, positional: { fields: args.slice(code + 2) } } as const;
    return enclosed(shell.subshell(frame, () => runText(shell, args[code]!)));
  }
  const routes = clientRoutes(words, config, isClient(words));
  if (routes) noteDriven(shell, routes, through(first, words));
  else if (isClient(words)) shell.notes.opaque('program', program, through(first, words));
  return runUtility(shell, name, args);
}

/** The commands of featuremap that are not control verbs. */
const OTHER_COMMANDS =
  /^(?:init|check|coverage|routes|ids|diff|snapshot|owners|affected|run|results|contract|comment|report|hook|baseline|explain|help|--version|-V|-h)$/;

function startsRequest(words: readonly Field[], index: number): boolean {
  const [verb, second = '', third = ''] = words.slice(index, index + 3).map(({ text }) => text);
  if (verb === 'ws') return /^(?:listen|start)$/.test(second) && third.startsWith('/');
  return verb === 'api' && (HTTP_METHODS.includes(second) || (!isKnown(second) && third.startsWith('/')));
}

/** xargs puts its input where `-I` says, or else at the end. */
function withInput(args: readonly Field[], words: readonly Field[]): Field[] {
  const index = words.findIndex(({ text }) => text.startsWith('-I'));
  const placeholder = index < 0 ? undefined : words[index]!.text.slice(2) || words[index + 1]?.text;
  if (!placeholder) return [...args, { text: UNKNOWN_PART, at: words[0]!.at, spread: true }];
  return args.map((field) => ({ ...field, text: field.text.replaceAll(placeholder, UNKNOWN_PART) }));
}

function isClient([name, option, code]: readonly Field[]): boolean {
  if (!name) return false;
  // A one-liner mostly picks a field out of JSON.
  if (/^-[cep]$/.test(option?.text ?? '') && code && !/http|url|fetch|socket|client/i.test(code.text)) return false;
  return CLIENTS.test(baseName(name.text)) || name.text.includes('/') || !isKnown(name.text);
}
