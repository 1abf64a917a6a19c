import type { Call, Expression } from './summary.js';
import { walk } from './walk.js';

/** How one language's frameworks spell a registration. */
export interface Vocabulary {
  /** `get`, `delete` and so on, which are also the methods of much that is no router. */
  verbs: ReadonlySet<string>;
  /** The other methods that register a route. */
  registers: ReadonlySet<string>;
  mounts: ReadonlySet<string>;
  handlers: 'argument' | 'decorated';
}

/** A call that registers or mounts something, if its receiver is a router. */
export interface PossibleRegistration {
  call: Call;
  receiver: Expression;
  /** Absent where it is computed. */
  method?: string;
  /** What becomes of its result. */
  use?: 'decorates' | 'chained' | 'dropped';
}

const NO_HANDLER = new Set(['literal', 'template', 'object']);

/** The calls in a part of a summary that have the shape of a registration. */
export function possibleRegistrations(root: unknown, vocabulary: Vocabulary): PossibleRegistration[] {
  const found: PossibleRegistration[] = [];
  const uses = new Map<unknown, PossibleRegistration['use']>();
  walk(root, (node) => {
    if (Array.isArray(node.decorators)) for (const decorator of node.decorators) uses.set(decorator, 'decorates');
    if (node.kind === 'expression') uses.set(node.value, 'dropped');
    if (node.kind !== 'call') return;
    const call = node as unknown as Call;
    const { callee } = call;
    if (callee.kind === 'call') uses.set(callee, 'decorates');
    if (callee.kind !== 'member' && callee.kind !== 'index') return;
    uses.set(callee.object, 'chained');
    const method = callee.kind === 'member' ? callee.name : undefined;
    const candidate = { call, receiver: callee.object, method, use: uses.get(call) };
    if (hasShape(candidate, vocabulary)) found.push(candidate);
  });
  return found.sort((a, b) => a.call.line - b.call.line);
}

function hasShape({ call: { args }, method, use }: PossibleRegistration, vocabulary: Vocabulary): boolean {
  if (method !== undefined && !vocabulary.verbs.has(method))
    return vocabulary.registers.has(method) || vocabulary.mounts.has(method);
  if (vocabulary.handlers === 'decorated') return use === 'decorates';
  return args.length > 1 && !NO_HANDLER.has(args.at(-1)?.kind ?? '');
}

/** Tests the JSON of a packed part, and parses only those that hold one of the names. */
export function registrationTest(vocabulary: Vocabulary): (json: string) => boolean {
  const { verbs, registers, mounts, handlers } = vocabulary;
  const names = [...registers, ...mounts, ...(handlers === 'argument' ? verbs : [])];
  const callee = handlers === 'argument' ? '"callee":\\{"kind":"index"' : '"decorators":|"callee":\\{"kind":"call"';
  const hint = new RegExp(`"name":"(?:${names.join('|')})"|${callee}`);
  return (json) => hint.test(json) && possibleRegistrations(JSON.parse(json), vocabulary).length > 0;
}
