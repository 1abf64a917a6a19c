import {
  CARRIERS,
  DESCRIBERS,
  DESCRIBING_PACKAGES,
  GUARDING_BASE,
  INJECTORS,
  OPTIONS,
} from '../frameworks/guard-words.js';
import type { Call, ClassExpression, Expression, FunctionExpression, Spread } from '../syntax/summary.js';
import { findAll, lastName } from '../syntax/walk.js';
import type { Names, Surroundings, Written } from './names.js';
import { guardNamed, guardWrittenAs, spell, type RouteGuard } from './spelling.js';

/** Reads the guards that expressions, decorators, parameters and classes name. */
export class GuardReader {
  /** What is being read, so that a circle of names ends. */
  private readonly open = new Set<unknown>();

  constructor(private readonly names: Names) {}

  /** A guard, or a list of them. `role` names one that is written in place, as `onRequest (inline)`. */
  listed(node: Expression | Spread, around: Surroundings, role: string): RouteGuard[] {
    const each = (parts: readonly (Expression | Spread)[]): RouteGuard[] =>
      parts.flatMap((part) => this.listed(part, around, role));
    if (node.kind === 'spread') return each([node.value]);
    if (node.kind === 'list') return each(node.items);
    if (node.kind === 'conditional') return each([node.then, node.otherwise]);
    if (node.kind === 'binary' && node.operator === '&&') return each([node.right]);
    if (node.kind === 'binary') return each([node.left, node.right]);
    if (node.kind === 'unary' && node.operator === 'await') return each([node.value]);
    if (node.kind === 'function') return [guardNamed(node.name ?? `${role} (inline)`)];
    if (node.kind === 'call' && isCarrier(node)) return this.carried(node, around);

    const meant = this.declared(node, around);
    if (meant && (meant.node.kind === 'list' || isCarrier(meant.node)))
      return this.once(meant.node, () => this.listed(meant.node, meant, role));
    if (meant && isData(meant.node)) return [];
    const guard = guardWrittenAs(node);
    // A dependency's own dependencies run for the route too.
    const behind = meant?.node.kind === 'function' ? this.injected(meant.node.parameters, meant) : [];
    return guard ? [guard, ...behind] : [];
  }

  /** Those under a call's keyword arguments, and in the objects that it is given. */
  inOptions({ args, keywords = [] }: Call, around: Surroundings): RouteGuard[] {
    return [
      ...args.flatMap((arg) => this.inObject(arg, around)),
      ...keywords.flatMap(({ name = '', value }) => this.inOption(name, value, around)),
    ];
  }

  /** A handler's decorators and injected parameters. */
  ofFunction(node: FunctionExpression, around: Surroundings): RouteGuard[] {
    return [...this.ofDecorators(node, around), ...this.injected(node.parameters, around)];
  }

  /** A controller's or a view's decorators, attributes and bases. An attribute hides that of a base. */
  ofClass(node: ClassExpression, around: Surroundings, hidden: readonly string[] = []): RouteGuard[] {
    const fields = node.members
      .filter((member) => member.kind === 'field')
      .filter(({ name }) => !hidden.includes(name));
    const inherited = (base: Expression): RouteGuard[] => {
      const meant = this.declared(base, around);
      const { node: type } = meant ?? {};
      const seen = [...hidden, ...fields.map(({ name }) => name)];
      if (meant && type?.kind === 'class') return this.once(type, () => this.ofClass(type, meant, seen));
      return GUARDING_BASE.test(lastName(base) ?? '') ? [guardNamed(spell(base))] : [];
    };
    return [
      ...this.ofDecorators(node, around),
      ...fields.flatMap(({ name, value }) => (value ? this.inOption(name, value, around) : [])),
      ...this.injected(
        fields.map(({ type, value }) => ({ type, default: value })),
        around,
      ),
      ...node.bases.flatMap(inherited),
    ];
  }

  /** What a name is declared as in the repository, or the expression itself. */
  declared(node: Expression, around: Surroundings): Written | undefined {
    const meaning = this.names.meaningOf(node, around);
    return meaning && 'node' in meaning ? meaning : undefined;
  }

  private ofDecorators({ decorators = [] }: FunctionExpression | ClassExpression, around: Surroundings): RouteGuard[] {
    return decorators.flatMap((node) => {
      if (node.kind === 'call' && isCarrier(node)) return this.carried(node, around);
      const callee = node.kind === 'call' ? node.callee : node;
      const meaning = this.names.meaningOf(callee, around);
      const describes =
        DESCRIBERS.has(lastName(callee) ?? '') ||
        (meaning !== undefined && 'installed' in meaning && DESCRIBING_PACKAGES.test(meaning.installed));
      if (!describes) return guardWrittenAs(node) ?? [];
      return node.kind === 'call' ? this.inOptions(node, around) : [];
    });
  }

  private injected(slots: readonly { type?: Expression; default?: Expression }[], around: Surroundings): RouteGuard[] {
    return slots.flatMap((slot) => {
      // `CurrentUser = Annotated[User, Depends(current_user)]` may stand in another file.
      const written = [slot.type, slot.default].flatMap((part) => (part && this.declared(part, around)) ?? []);
      return written.flatMap((part) =>
        (part.node.kind === 'class' || part.node.kind === 'function' ? [] : findAll(part.node, 'call'))
          .filter((call) => INJECTORS.has(lastName(call) ?? ''))
          .flatMap((call) => this.once(call, () => this.carried(call, part))),
      );
    });
  }

  private carried(call: Call, around: Surroundings): RouteGuard[] {
    const guards = call.args.flatMap((arg) => this.listed(arg, around, lastName(call) ?? ''));
    const scopes = call.keywords?.find(({ name }) => name === 'scopes')?.value;
    const [first, ...rest] = guards;
    return first && scopes ? [{ ...first, spelling: `${first.spelling} ${spell(scopes)}` }, ...rest] : guards;
  }

  private inObject(node: Expression | Spread, around: Surroundings): RouteGuard[] {
    const meant = this.declared(node.kind === 'spread' ? node.value : node, around);
    if (meant?.node.kind !== 'object') return [];
    const { properties } = meant.node;
    return this.once(meant.node, () =>
      properties.flatMap((part) => {
        if (part.kind === 'spread') return this.inObject(part, meant);
        return part.key.kind === 'literal' ? this.inOption(String(part.key.value), part.value, meant) : [];
      }),
    );
  }

  private inOption(key: string, value: Expression, around: Surroundings): RouteGuard[] {
    if (!OPTIONS.has(key)) return [];
    const meant = this.declared(value, around)?.node ?? value;
    // `permission: 'admin'` and `auth=None` tell a guard that lies elsewhere what to ask for.
    return isData(meant) ? [guardNamed(`${key}: ${spell(value)}`)] : this.listed(value, around, key);
  }

  private once(node: unknown, read: () => RouteGuard[]): RouteGuard[] {
    if (this.open.has(node)) return [];
    this.open.add(node);
    const guards = read();
    this.open.delete(node);
    return guards;
  }
}

/** A path, the name of a hook, or options. */
export function isData({ kind }: Expression): boolean {
  return kind === 'literal' || kind === 'template' || kind === 'regex' || kind === 'object';
}

function isCarrier(node: Expression): boolean {
  return node.kind === 'call' && CARRIERS.has(lastName(node) ?? '');
}
