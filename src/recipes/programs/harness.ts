import {
  hasFlag,
  parseArguments,
  valueOf,
  valuesOf,
  type Argument,
  type CommandLine,
} from '../../grammar/arguments.js';
import { splitPair } from '../../grammar/values.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import { HTTP_METHODS } from '../../routes/route.js';
import type { ReadingConfig, RouteCall } from '../model.js';
import { through } from '../shell/builtins.js';
import type { ShellCheck, CommandEffect } from '../shell/outcome.js';
import type { Shell } from '../shell/shell.js';
import { baseName, isKnown, shown, type Field } from '../shell/values.js';
import { describedVerb, noteDriven, withoutDescribedFlags } from './described.js';
import { followLogin } from './login.js';
import { splitTarget } from './target.js';

/** One use of a harness: the word that names it, and the words after that. */
export interface HarnessUse {
  name: Field;
  args: readonly Field[];
  /** Not featuremap, so we know only the shared grammar and what the config says. */
  outside: boolean;
  config: ReadingConfig;
}

const ASSERTS = /^--(?:check|expect|until)/;
/** Verbs that manage the server rather than call it, under any harness. */
const LIFECYCLE = /^(?:launch|attach|doctor|restart|stop|logs)$/;
const PRINTS_VALUE = /^--(?:field|print-[\w-]+)(?:=|$)/;

export function runHarness(shell: Shell, use: HarnessUse): CommandEffect {
  const { name, outside, config } = use;
  const at = through(name, use.args);
  const described = outside ? describedVerb(use.args, config) : undefined;
  const args = described?.flags ? withoutDescribedFlags(shell, use.args, described) : use.args;
  const words = args.map(({ text }, index) => (args[index - 1]?.text === '--json' ? withSampleText(text) : text));
  const invocation = parseArguments(words, { isKnown, outside });
  if (!words.includes('--help')) noteProblems(shell, use, args, invocation);

  const verb = invocation.verb?.name ?? described?.name ?? words[0] ?? '';
  const separator = words.indexOf('--');
  const own = separator < 0 ? args : args.slice(0, separator);
  noteFlags(shell, own);
  if (described?.drives) noteDriven(shell, described.drives, at);
  if (invocation.verb && /^(?:api|ws listen|ws start)$/.test(verb)) {
    const [identity] = invocation.flags.find((flag) => flag.name === 'as')?.values ?? [];
    if (identity) followLogin(shell, { text: identity.text, at: args[identity.index]!.at }, config.identities);
    noteRequest(shell, invocation, args, name);
  } else if (separator >= 0 && (outside || invocation.verb?.command)) {
    const foreign = { foreign: true, probing: own.some(({ text }) => text.startsWith('--expect')) };
    shell.subshell(foreign, () => shell.hooks.runProgram(shell, args.slice(separator + 1)));
  } else if (!invocation.verb && !described && (outside ? !LIFECYCLE.test(verb) : !isKnown(verb)))
    shell.notes.opaque('verb', verb, at);

  const check: ShellCheck = {
    name: `${baseName(name.text)} ${verb}`,
    at,
    kind: verb === 'assert' || own.some(({ text }) => ASSERTS.test(text)) ? 'assertion' : 'request',
    inspects: verb === 'assert' || own.some(({ text }) => text.startsWith('--check')),
    printsValue: own.some(({ text }) => PRINTS_VALUE.test(text)),
    assigns: valuesOf(invocation, 'capture').map((pair) => splitPair(pair)[0]),
  };
  // Of a verb that we know nothing of, only stated expectations show that its status matters.
  return { checks: invocation.verb || check.kind === 'assertion' ? [check] : [] };
}

/** A body whose unknown parts all lie inside strings is JSON or not whatever they are. */
function withSampleText(json: string): string {
  if (isKnown(json)) return json;
  const outsideStrings = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*("?)/gs, (text, closed: string) => (closed ? '' : text));
  return isKnown(outsideStrings) ? shown(json) : json;
}

function noteProblems(shell: Shell, use: HarnessUse, args: readonly Field[], invocation: CommandLine): void {
  const { problems, verb, incomplete, positionals } = invocation;
  const isDescribed = verb !== undefined && use.config.verbs?.[verb.name]?.flags !== undefined;
  for (const { index, unknownWord, ...fault } of problems) {
    // A word after a flag that we do not know may be its value.
    if (incomplete && positionals.some((word) => word.index === index) && args[index - 1]?.text.startsWith('-'))
      continue;
    // A flag that is nearly one of ours may still be the outside harness's own.
    const tentative = use.outside && !isDescribed && unknownWord;
    if (/^[ \t]$/.test(args[index]?.text ?? '')) fault.help = 'a `\\` continues a line only with no space after it';
    shell.notes.mistake('badArguments', { ...fault, ...(tentative && { tentative }) }, (args[index] ?? use.name).at);
  }
}

/** Flags that mean the same under any verb. */
function noteFlags(shell: Shell, args: readonly Field[]): void {
  for (let index = 0; index < args.length; index++) {
    const { text, at } = args[index]!;
    if (text.startsWith('PORT=')) shell.notes.port({ text: text.slice('PORT='.length), at });
    const match = /^--(save|raw-out|port)(?:=(.*))?$/s.exec(text);
    if (!match) continue;
    const [, flag, inline] = match;
    const value = inline === undefined ? args[index + 1] : { text: inline, at };
    if (!value) continue;
    if (flag === 'save') shell.notes.save(value);
    else if (flag === 'port') shell.notes.port(value);
    else shell.notes.written(value);
  }
}

function noteRequest(shell: Shell, invocation: CommandLine, args: readonly Field[], name: Field): void {
  const isSocket = invocation.verb?.name !== 'api';
  const { method, target } = methodAndTarget(invocation, isSocket);
  if (!method || !target?.text.startsWith('/')) {
    if (invocation.incomplete || (target && !isKnown(target.text))) {
      shell.notes.opaque('verb', isSocket ? 'ws' : 'api', through(name, args));
    }
    if (!method || !target?.text.startsWith(`${UNKNOWN_PART}/`)) return;
  }
  // A wrong method is reported as an argument.
  if (!isSocket && isKnown(method) && !HTTP_METHODS.includes(method)) return;
  const span = ({ index }: Argument): RouteCall['span'] => shell.notes.span(args[index]!.at);
  const usesOf = (flag: string): Argument[][] =>
    invocation.flags.filter((use) => use.name === flag && use.values.length > 0).map(({ values }) => values);
  const { path, query } = splitTarget(target.text);
  const expects = expectedStatuses(invocation, args, isSocket);
  const [body] = usesOf('json').at(-1) ?? [];
  // Some servers refuse the handshake of a socket that they do not have with 403.
  const mayMiss = !expects || (expects.length === 0 && shell.frame.probing) || (isSocket && expects.includes('403'));
  shell.notes.call({
    method,
    path,
    span: span(target),
    expects,
    query: [
      ...query.map((parameter) => ({ name: parameter, span: span(target) })),
      ...usesOf('query').map(([pair]) => ({ name: pair!.text.split('=')[0]!, span: span(pair!) })),
    ],
    body: body && { text: args[body.index]!.text.replace(/^--json=/, ''), span: span(body) },
    // With --sse, and on a socket, fields are those of the verb's result and not of a response.
    fields:
      isSocket || hasFlag(invocation, 'sse')
        ? []
        : [
            ...[...usesOf('check'), ...usesOf('field')].map(([field, operator]) => ({
              path: field!.text,
              operator: operator?.text,
              span: span(field!),
            })),
            ...usesOf('capture').map(([pair]) => ({ path: splitPair(pair!.text)[1], span: span(pair!) })),
          ],
    ...(shell.frame.login && { login: shell.frame.login }),
    ...(mayMiss && { mayMiss }),
  });
}

function methodAndTarget(
  { positionals, incomplete }: CommandLine,
  isSocket: boolean,
): { method?: string; target?: Argument } {
  // The value of a flag that we do not know looks like a positional.
  const found = incomplete ? positionals.findIndex(({ text }) => text.startsWith('/')) : -1;
  if (isSocket) return { method: 'WS', target: positionals[Math.max(found, 0)] };
  const index = Math.max(found, 1);
  return { method: positionals[index - 1]?.text.toUpperCase(), target: positionals[index] };
}

function expectedStatuses(invocation: CommandLine, args: readonly Field[], isSocket: boolean): string[] | undefined {
  const text = valueOf(invocation, isSocket ? 'expect-reject' : 'expect');
  if (text !== undefined) return isKnown(text) ? text.toLowerCase().split(/\s*,\s*/) : undefined;
  const surplus = invocation.positionals.slice(isSocket ? 1 : 2);
  return surplus.some(({ index }) => args[index]?.spread) ? undefined : [];
}
