import { EVENT_HISTORY } from '../lib/index.js';

export interface ServerEvent {
  kind: string;
  seq: number;
  subject: string;
}

type Listener = (event: ServerEvent) => void;

const history: ServerEvent[] = [];
const listeners = new Set<Listener>();

export function publish(kind: string, subject: string): ServerEvent {
  const event = { kind, seq: (history.at(-1)?.seq ?? 0) + 1, subject };
  history.push(event);
  if (history.length > EVENT_HISTORY) history.shift();
  for (const listener of listeners) listener(event);
  return event;
}

export function eventsAfter(seq: number): ServerEvent[] {
  return history.filter((event) => event.seq > seq);
}

/** Replays what came after `after`, if given, then follows. Returns the function that unsubscribes. */
export function subscribe(listener: Listener, after?: number): () => void {
  if (after !== undefined) eventsAfter(after).forEach(listener);
  listeners.add(listener);
  return () => listeners.delete(listener);
}
