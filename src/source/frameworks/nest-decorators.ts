import { getOrCreate } from '../../support/collections.js';
import type { Machine, Models } from '../evaluate/machine.js';
import { Native, Table, type Behaviour, type Value } from '../evaluate/values.js';
import type { Routing } from './routing.js';

/** What Nest's decorators noted on a class or a method. */
export interface NestMetadata {
  module?: Value;
  controller?: { path: Value };
  route?: { method: string; path: Value; line: number };
  gateway?: { path: Value };
  version?: Value;
  deprecated?: boolean;
  hidden?: boolean;
}

const VERBS = {
  Get: 'GET',
  Post: 'POST',
  Put: 'PUT',
  Patch: 'PATCH',
  Delete: 'DELETE',
  Head: 'HEAD',
  Options: 'OPTIONS',
  All: 'ALL',
  Sse: 'GET',
  Search: 'SEARCH',
  Propfind: 'PROPFIND',
  Proppatch: 'PROPPATCH',
  Mkcol: 'MKCOL',
  Copy: 'COPY',
  Move: 'MOVE',
  Lock: 'LOCK',
  Unlock: 'UNLOCK',
};

export function nestDecorators(routing: Routing, machine: Machine, notes: Map<Value, NestMetadata>): Models {
  const decorator =
    (note: (args: Value[], line: number) => NestMetadata): Behaviour =>
    ({ args }) =>
      new Native(({ args: [target, , descriptor], site }) => {
        const subject = descriptor === undefined ? target : machine.get(descriptor, 'value');
        Object.assign(
          getOrCreate(notes, subject, () => ({})),
          note(args, site.line),
        );
        return undefined;
      });
  const routes = Object.entries(VERBS).map(([name, method]): [string, Behaviour] => [
    `@nestjs/common.${name}`,
    decorator(([path], line) => ({ route: { method, path: routing.optional(path), line } })),
  ]);
  const isOptions = (value: Value): boolean => machine.byDefault(value) instanceof Table;
  return {
    ...Object.fromEntries(routes),
    '@nestjs/common.RequestMapping': decorator(([options], line) => {
      const method = machine.byDefault(routing.option(options, 'method')) ?? 'GET';
      const path = routing.optional(routing.option(options, 'path'));
      return typeof method === 'string'
        ? { route: { method, path, line } }
        : { route: { method: 'ALL', path: method, line } };
    }),
    '@nestjs/common.Module': decorator(([module]) => ({ module })),
    '@nestjs/common.Version': decorator(([version]) => ({ version })),
    '@nestjs/common.Controller': decorator(([given]) =>
      isOptions(given)
        ? { controller: { path: routing.optional(machine.get(given, 'path')) }, version: machine.get(given, 'version') }
        : { controller: { path: routing.optional(given) }, version: undefined },
    ),
    '@nestjs/common.applyDecorators': ({ args: decorators }) =>
      new Native((call) => void decorators.forEach((inner) => machine.call(inner, call.args, call))),
    '@nestjs/websockets.WebSocketGateway': decorator((args) => ({
      gateway: { path: routing.optional(routing.option(args.find(isOptions), 'path')) },
    })),
    '@nestjs/swagger.ApiOperation': decorator(([options]) => ({
      deprecated: routing.flag(routing.option(options, 'deprecated')),
    })),
    '@nestjs/swagger.ApiExcludeEndpoint': decorator(([on = true]) => ({ hidden: routing.flag(on) })),
    '@nestjs/swagger.ApiExcludeController': decorator(([on = true]) => ({ hidden: routing.flag(on) })),
  };
}
