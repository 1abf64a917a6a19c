import { mapOptions } from '../evaluate/choices.js';
import { inject } from '../evaluate/library/containers.js';
import { environmentVariable } from '../evaluate/library/helpers.js';
import { defaultIn, readPath } from '../evaluate/library/settings-packages.js';
import type { Machine, Models } from '../evaluate/machine.js';
import {
  Class,
  Closure,
  External,
  isOpaque,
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

  const provide = (token: Value, call: Invocation): Value =>
    machine.across(token, (type) => {
      if (type instanceof Native) return machine.call(type, [], call);
      if (!(type instanceof Class)) return isOpaque(type) ? type : UNKNOWN;
      return inject(machine, type, call, (dependency) => provide(dependency, call));
    });

  const registerAs: Behaviour = ({ args: [namespace, factory] }) => {
    const wrapper = new Native((call) => machine.call(factory, [], call));
    wrapper.entries.set('namespace', machine.byDefault(namespace)).set('KEY', wrapper);
    return wrapper;
  };
  return {
    provide,
    exports: {
      '@nestjs/config.ConfigService': service,
      '@nestjs/config.ConfigModule.forRoot': load,
      '@nestjs/config.ConfigModule.forFeature': load,
      '@nestjs/config.registerAs': registerAs,
    },
  };
}
