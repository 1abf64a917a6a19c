import { getOrCreate } from '../../../../support/collections.js';
import type { Expression } from '../../../syntax/summary.js';
import { construct, lineage } from '../../../evaluate/classes.js';
import { evaluate } from '../../../evaluate/expressions.js';
import { forEachItem, pairsOf } from '../../../evaluate/iteration.js';
import type { Machine, Models } from '../../../evaluate/machine.js';
import { getIndex } from '../../../evaluate/members.js';
import {
  Class,
  Closure,
  Native,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../../evaluate/values.js';
import { itself, within } from '../../../evaluate/modelling.js';

// Dependency injection, as far as an app and its routers come through it. Nothing is built until it matters.

type Site = Pick<Invocation, 'site'>;

/** Builds a class with what its constructor asks for, by a decorator's token or else by type. */
export function inject(machine: Machine, type: Class, { site }: Site, provide: (token: Value) => Value): Table {
  const constructor = constructorOf(machine, type);
  const args = (constructor?.node.parameters ?? []).map(({ type: declared, decorators }) => {
    const token = tokenIn(decorators) ?? declared;
    return token && constructor ? machine.defer(() => provide(evaluate(machine, token, constructor.scope))) : UNKNOWN;
  });
  return construct(machine, type, { args, site });
}

/** What a class's constructor asks for, as far as no file has to be loaded to know. */
export function loadedTokensOf(machine: Machine, type: Class): Value[] {
  const constructor = constructorOf(machine, type);
  return (constructor?.node.parameters ?? []).flatMap(({ type: declared, decorators }) => {
    const token = tokenIn(decorators) ?? declared;
    return token && constructor ? [machine.peek(evaluate(machine, token, constructor.scope))] : [];
  });
}

function constructorOf(machine: Machine, type: Class): Closure | undefined {
  return lineage(machine, type)
    .map((ancestor) => (ancestor instanceof Class ? ancestor.members.entries.get('#constructor') : undefined))
    .find((member) => member instanceof Closure);
}

function tokenIn(decorators: readonly Expression[] = []): Expression | undefined {
  const [token] = decorators.flatMap((decorator) => (decorator.kind === 'call' ? decorator.args : []));
  return token?.kind === 'spread' ? undefined : token;
}

class Container {
  private readonly providers = new Map<Value, Value>();

  constructor(private readonly machine: Machine) {}

  add(token: Value, make: () => Value): void {
    this.providers.set(this.machine.byDefault(token), this.machine.defer(make));
  }

  /** A class that nobody registered provides itself. */
  get(token: Value, call: Site): Value {
    const key = this.machine.byDefault(token);
    if (key instanceof Class) getOrCreate(this.providers, key, () => this.machine.defer(() => this.build(key, call)));
    return this.providers.get(key) ?? new Unknown('a container of dependencies');
  }

  /** What the program asks for is built now, as its constructor may add routes. */
  readonly resolve: Behaviour = (call) => this.machine.force(this.get(call.args[0], call));

  build(type: Value, call: Site): Value {
    return this.machine.across(type, (option) =>
      option instanceof Class ? inject(this.machine, option, call, (token) => this.get(token, call)) : UNKNOWN,
    );
  }
}

/** typedi and tsyringe each have one container, keyed by class or by token. */
function globalContainer(machine: Machine): Table {
  const container = new Container(machine);
  const facade = new Table();
  const register: Behaviour = (call) => {
    const [token, given = token] = call.args;
    container.add(token, () => {
      const provider = machine.byDefault(given);
      if (provider instanceof Class) return container.build(provider, call);
      const [value, factory, type] = ['useValue', 'useFactory', 'useClass'].map((key) => machine.get(provider, key));
      return value ?? (factory ? machine.call(factory, [facade], call) : container.build(type, call));
    });
    return facade;
  };
  const set: Behaviour = ({ args: [token, value] }) => {
    container.add(token, () => value);
    return facade;
  };
  const { resolve } = container;
  return withMethods(
    { get: resolve, resolve, register, registerSingleton: register, set, registerInstance: set },
    facade,
  );
}

function inversify(machine: Machine): Table {
  const container = new Container(machine);
  const bind: Behaviour = ({ args: [token] }) => {
    const to =
      (make: (call: Invocation) => Value): Behaviour =>
      (call) => {
        container.add(token, () => make(call));
        return UNKNOWN;
      };
    return withMethods({
      to: to((call) => container.build(call.args[0], call)),
      toSelf: to((call) => container.build(token, call)),
      toConstantValue: to(({ args }) => args[0]),
    });
  };
  const load: Behaviour = (call) => {
    // Up to version 6 a module's function takes `bind`, and later an object that has it.
    const binder = withMethods({ bind }, new Native(bind));
    for (const module of call.args) machine.call(module, [binder], call);
    return undefined;
  };
  const { resolve } = container;
  return Object.assign(withMethods({ bind, rebind: bind, load, loadSync: load, get: resolve, resolve }), {
    open: true,
  });
}

/** Awilix injects by name: through one object, the cradle, or in its classic mode by the names of parameters. */
function awilix(machine: Machine, { args: [options], site }: Invocation): Table {
  const container = new Container(machine);
  const cradle = new Table();
  cradle.missing = (name) => container.get(name, { site });
  const mode = options === undefined ? undefined : machine.byDefault(machine.get(options, 'injectionMode'));

  const build = (given: Value, call: Site): Value => {
    const made = machine.byDefault(given);
    if (made instanceof Table && made.entries.has(VALUE)) return made.entries.get(VALUE);
    const target = machine.byDefault(made instanceof Table ? (made.entries.get(TARGET) ?? made) : made);
    const source = target instanceof Class ? constructorOf(machine, target) : target;
    if (mode !== 'CLASSIC' || !(source instanceof Closure)) return machine.call(target, [cradle], call);
    const args = source.node.parameters.map(({ target: pattern }) =>
      pattern.kind === 'name' ? container.get(pattern.name, call) : cradle,
    );
    return machine.call(target, args, call);
  };
  const register: Behaviour = (call) => {
    const add = (name: Value, resolver: Value): undefined => void container.add(name, () => build(resolver, call));
    if (call.args.length > 1) add(call.args[0], call.args[1]);
    else
      forEachItem(machine, pairsOf(machine, call.args[0]), (pair) =>
        add(getIndex(machine, pair, 0), getIndex(machine, pair, 1)),
      );
    return facade;
  };
  const facade: Table = withMethods({
    register,
    resolve: container.resolve,
    build: (call) => build(call.args[0], call),
    createScope: () => facade,
    loadModules: () => facade,
  });
  facade.entries.set('cradle', cradle);
  facade.open = true;
  return facade;
}

const [VALUE, TARGET] = ['#value', '#target'];

function resolver(key: string): Behaviour {
  const settings = ['singleton', 'scoped', 'transient', 'setLifetime', 'disposer', 'inject', 'proxy', 'classic'];
  return ({ args }) =>
    withMethods(Object.fromEntries(settings.map((name) => [name, itself])), new Table([[key, args[0]]]));
}

export function containers(machine: Machine): Models {
  const typedi = globalContainer(machine);
  return {
    typedi: Object.assign(new Table([['Container', typedi]]), { prototype: typedi }),
    'tsyringe.container': globalContainer(machine),
    'inversify.Container': () => inversify(machine),
    'inversify.ContainerModule': ({ args }) => args[0],
    ...within('awilix', {
      createContainer: (call) => awilix(machine, call),
      asValue: resolver(VALUE),
      asFunction: resolver(TARGET),
      asClass: resolver(TARGET),
      'InjectionMode.CLASSIC': 'CLASSIC',
    }),
  };
}
