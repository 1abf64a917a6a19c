import type { Expression } from '../syntax/summary.js';
import type { Channel } from './model.js';
import type { TermScope } from './scope.js';
import { dottedName, isImported } from './terms.js';

/** The channel that a call, a decorator or a type stands at one end of. */
export function channelOf(end: 'consumer' | 'producer', node: Expression, scope: TermScope): Channel | undefined {
  const term = scope.termOf(node.kind === 'call' ? node.callee : node);
  if (!isImported(term)) return undefined;
  const name = dottedName(term);
  const rule = scope.rules.library?.channels?.find((channel) => channel[end].test(name));
  if (!rule || (rule.named && node.kind !== 'call')) return undefined;
  const label = node.kind === 'call' ? node.args[end === 'consumer' ? (rule.consumerNameAt ?? 0) : 0] : undefined;
  return { kind: rule.kind, name: rule.named && label && label.kind !== 'spread' ? scope.keyOf(label) : undefined };
}
