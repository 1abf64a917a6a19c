import { invokeMethod } from '../evaluate/calls.js';
import { mapOptions } from '../evaluate/choices.js';
import { itemsOf } from '../evaluate/iteration.js';
import { partsOf } from '../evaluate/reach.js';
import { inject, loadedTokensOf } from '../languages/javascript/library/containers.js';
import { environmentVariable } from '../evaluate/modelling.js';
import { defaultIn, readPath } from '../languages/javascript/library/settings-packages.js';
import type { Machine, Models } from '../evaluate/machine.js';
import {
  Class,
  Closure,
  External,
  isFunction,
  isOpaque,
  List,
  Native,
  Table,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import type { Routing } from './routing.js';

export interface Services {
  exports: Models;
  /** What `app.get(token)` gives. */
  provide(token: Value, call: Invocation): Value;
  /** Takes note of a module's `providers`. */
  addProviders(providers: Value): void;
  /** Says what `HttpAdapterHost` holds. */
  setAdapter(adapter: Value): void;
  /** Builds a provider and runs its start-up hooks, if it is given the adapter and so may add routes. */
  startIfItTakesAdapter(provider: Value, site: Invocation['site']): void;
}

/** Nest's injection and `@nestjs/config`, as far as a prefix can come through them. */
export function nestServices(routing: Routing, machine: Machine): Services {
  const factories: Value[] = [];

  let schema: Value;

  const load: Behaviour = (call) => {
    if (call.args[0] instanceof Table) schema ??= call.args[0].entries.get('validationSchema');
    routing.each(
      call.args[0] instanceof Table && call.args[0].entries.has('load')
        ? machine.get(call.args[0], 'load')
        : call.args[0],
      (factory) => factories.push(factory),
    );
    return new External('@nestjs/config.ConfigModule');
  };

  const get: Behaviour = (call) => {
    const key = machine.byDefault(call.args[0]);
    if (typeof key !== 'string') return UNKNOWN;
    const [head = '', ...rest] = key.split('.');
    const given = machine.byDefault(call.args[1]);
    const fallback = given instanceof Table && given.entries.has('infer') ? undefined : call.args[1];
    let found: Value = defaultIn(machine, schema, key) ?? environmentVariable(machine, key);
    for (const factory of factories) {
      const space = factory instanceof Table ? factory.entries.get('namespace') : undefined;
      if (!(factory instanceof Native || factory instanceof Closure) || (space !== undefined && space !== head))
        continue;
      const values = machine.call(factory, [], call);
      const section = space === undefined ? machine.get(values, head) : values;
      if (section !== undefined) found = rest.length > 0 ? readPath(machine, section, rest.join('.')) : section;
    }
    return mapOptions(machine.force(found), (option) => (option === undefined ? fallback : option));
  };

  const service = new Class('ConfigService');
  withMethods({ get, getOrThrow: get }, service.members);

  const unread: Value[] = [];
  const custom = new Map<Value, Table>();
  /** Those written as objects. The classes among the providers are not loaded for this. */
  const customProviders = (): Map<Value, Table> => {
    for (const item of unread.splice(0).flatMap((list) => (list instanceof List ? list.items : []))) {
      const provider = machine.peek(item);
      if (provider instanceof Table && provider.entries.has('provide'))
        custom.set(machine.byDefault(provider.entries.get('provide')), provider);
    }
    return custom;
  };

  const provideCustom = ({ entries }: Table, call: Invocation): Value => {
    const later = (token: Value): Value => machine.defer(() => provide(token, call));
    if (entries.has('useValue')) return entries.get('useValue');
    if (entries.has('useFactory'))
      return machine.call(entries.get('useFactory'), itemsOf(machine, entries.get('inject')).items.map(later), call);
    const type = machine.byDefault(entries.get('useClass') ?? entries.get('useExisting'));
    return type instanceof Class ? inject(machine, type, call, later) : UNKNOWN;
  };

  const provide = (token: Value, call: Invocation): Value =>
    machine.across(token, (type) => {
      const custom = customProviders().get(type);
      if (custom) return provideCustom(custom, call);
      if (type === adapterHost) return adapterHost;
      if (type instanceof Native) return machine.call(type, [], call);
      if (!(type instanceof Class)) return isOpaque(type) ? type : UNKNOWN;
      return inject(machine, type, call, (dependency) => provide(dependency, call));
    });

  /** It is its own token. */
  const adapterHost = new Table();
  const started = new Set<Value>();
  const startIfItTakesAdapter = (given: Value, site: Invocation['site']): void => {
    const provider = machine.peek(given);
    if (!(provider instanceof Table) || started.has(provider)) return;
    const type = provider instanceof Class ? provider : machine.peek(provider.entries.get('useClass'));
    const tokens =
      type instanceof Class ? loadedTokensOf(machine, type) : partsOf(machine.peek(provider.entries.get('inject')));
    if (!tokens.includes(adapterHost)) return;
    started.add(provider);
    const call = { args: [], site };
    const instance = machine.force(provider instanceof Class ? provide(provider, call) : provideCustom(provider, call));
    for (const hook of ['onModuleInit', 'onApplicationBootstrap'])
      if (isFunction(machine.get(instance, hook))) machine.force(invokeMethod(machine, instance, hook, call));
  };

  const registerAs: Behaviour = ({ args: [namespace, factory] }) => {
    const wrapper = new Native((call) => machine.call(factory, [], call));
    wrapper.entries.set('namespace', machine.byDefault(namespace)).set('KEY', wrapper);
    return wrapper;
  };
  return {
    provide,
    startIfItTakesAdapter,
    setAdapter: (adapter) => void adapterHost.entries.set('httpAdapter', adapter),
    addProviders: (providers) => void unread.push(providers),
    exports: {
      '@nestjs/core.HttpAdapterHost': adapterHost,
      '@nestjs/config.ConfigService': service,
      '@nestjs/config.ConfigModule.forRoot': load,
      '@nestjs/config.ConfigModule.forFeature': load,
      '@nestjs/config.registerAs': registerAs,
    },
  };
}
