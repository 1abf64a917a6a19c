import type { ValueFault } from '../grammar/values.js';
import { uniqueBy } from '../support/collections.js';
import type { Span } from '../support/position.js';
import type { BorrowedRead, Loss, Mistake, OpaqueCall, RouteCall, Script, SharedResource, UnsetRead } from './model.js';
import type { ShellCheck } from './shell/outcome.js';
import type { Range, ShellSource } from './shell/source.js';
import { isKnown, shown, type Field } from './shell/values.js';

type ListName = Exclude<keyof Script, 'readsFrom' | 'bugMarkers'>;
type MistakeList = { [List in ListName]: Mistake[] extends Script[List] ? List : never }[ListName];

const SHARED_FOLDER = /^\/(?:tmp|var\/tmp|dev\/shm)\/./;
const FIRST_UNPRIVILEGED_PORT = 1024;

/** Collects what is learnt while one script is followed. Code that runs several times says each thing once. */
export class Notes {
  /** After `source` or an `eval` of unknown text, any variable may be set. */
  assignsUnseen = false;
  private readonly script: Script = { calls: [], opaqueCalls: [], saves: [], bugMarkers: [], readsFrom: [] };
  private readonly said = new Set<string>();
  private readonly unsetReads: UnsetRead[] = [];
  private readonly borrowed = new Map<string, BorrowedRead>();
  private readonly lenders = new Set<number>();

  /** `recipe` is the script's index in its family; absent for the preconditions. */
  constructor(
    private readonly source: ShellSource,
    readonly recipe?: number,
  ) {}

  span(at: Range): Span {
    return this.source.span(at);
  }

  call(call: RouteCall): void {
    const { span, method, path, expects, body, mayMiss, query, fields } = call;
    const names = [...query.map(({ name }) => name), ...fields.map((field) => field.path)];
    this.add('calls', call, [span.line, span.column, method, path, expects, body?.text, mayMiss, names].join('\0'));
  }

  opaque(kind: OpaqueCall['kind'], name: string, at: Range): void {
    this.add('opaqueCalls', { kind, name: shown(name), span: this.span(at) });
  }

  save({ text, at }: Field): void {
    const [id = ''] = text.split('/');
    if (id && isKnown(id) && text.includes('/'))
      this.add('saves', { text: id, span: this.span(at) }, `${at.pos} ${id}`);
  }

  mistake(list: MistakeList, fault: ValueFault & { tentative?: boolean }, at: Range): void {
    const { message, help, tentative } = fault;
    this.add(list, { message: shown(message), help, span: this.span(at), tentative });
  }

  deadCheck({ name, at }: ShellCheck, loss: Loss, tentative: boolean): void {
    const key = `${at.pos} ${at.end}`;
    this.add('deadChecks', { loss, name: shown(name), span: this.span(at), ...(tentative && { tentative }) }, key);
  }

  written({ text, at }: Field): void {
    if (SHARED_FOLDER.test(text) && isKnown(text)) this.share('path', text, at);
  }

  /** Low ports are named to be refused, and 0 asks for a free one. */
  port({ text, at }: Field): void {
    if (/^\d{4,5}$/.test(text) && Number(text) >= FIRST_UNPRIVILEGED_PORT) this.share('port', text, at);
  }

  /** A read of a variable that one of `setBy` set last. */
  borrow(name: string, setBy: readonly number[], at: Range): void {
    for (const from of setBy) {
      if (from === this.recipe) continue;
      this.lenders.add(from);
      const key = `${name} ${from}`;
      if (!this.borrowed.has(key)) this.borrowed.set(key, { name, span: this.span(at), from });
    }
  }

  unset(name: string, at: Range): void {
    if (!this.assignsUnseen) this.unsetReads.push({ name, span: this.span(at) });
  }

  /** Runs `action`, then forgets its reads of the unset variables that `isForgiven` names. */
  forgivingReads<T>(action: () => T, isForgiven: (name: string) => boolean): T {
    const before = this.unsetReads.length;
    const result = action();
    const reads = uniqueBy(this.unsetReads.splice(before), ({ name }) => name);
    for (const read of reads) if (!isForgiven(read.name)) this.unsetReads.push(read);
    return result;
  }

  finish(): Script {
    for (const read of this.unsetReads) this.add('unsetReads', read, read.name);
    for (const read of this.borrowed.values()) this.add('borrowedReads', read);
    return { ...this.script, readsFrom: [...this.lenders].sort((a, b) => a - b) };
  }

  private share(kind: SharedResource['kind'], name: string, at: Range): void {
    this.add('sharedResources', { kind, name, span: this.span(at) }, name);
  }

  /** Adds to any list of the script, unless an item of that key is there. */
  add<List extends ListName>(list: List, item: NonNullable<Script[List]>[number], key = JSON.stringify(item)): void {
    if (this.said.has(list + key)) return;
    this.said.add(list + key);
    const items: unknown[] = (this.script[list] ??= []);
    items.push(item);
  }
}
