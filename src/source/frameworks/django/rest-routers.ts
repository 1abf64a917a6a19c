// Django REST framework's routers, which turn viewsets into URL patterns.
import type { CodeRange } from '../../../routes/table.js';
import { unique } from '../../../support/collections.js';
import { invokeMethod } from '../../evaluate/calls.js';
import { lineage } from '../../evaluate/classes.js';
import { append, forEachItem, itemsOf } from '../../evaluate/iteration.js';
import type { Machine, Models } from '../../evaluate/machine.js';
import { argument, within } from '../../evaluate/modelling.js';
import { concatenate } from '../../evaluate/operators.js';
import {
  Class,
  Dictionary,
  isNullish,
  List,
  Native,
  record,
  Table,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import { unwrap } from '../handlers.js';
import { VERBS } from '../routing.js';
import { UrlPattern } from './url-tables.js';
import { ClassView, type Views } from './views.js';

/** One entry of a router's `registry`. */
class Registration extends List {
  constructor(
    items: Value[],
    readonly site: CodeRange,
  ) {
    super(items);
  }
}

/** An entry of a router's `routes`. One without a `mapping` stands for each `@action`. */
function routeRecord(url: Value, detail: Value, mapping?: Value): Table {
  return record({ url, detail, mapping });
}

function usualRoutes(): List {
  const mapping = (actions: Record<string, string>): Dictionary => new Dictionary(Object.entries(actions));
  const ofOne = { get: 'retrieve', put: 'update', patch: 'partial_update', delete: 'destroy' };
  return new List([
    routeRecord('^{prefix}{trailing_slash}$', false, mapping({ get: 'list', post: 'create' })),
    routeRecord('^{prefix}/{url_path}{trailing_slash}$', false),
    routeRecord('^{prefix}/{lookup}{trailing_slash}$', true, mapping(ofOne)),
    routeRecord('^{prefix}/{lookup}/{url_path}{trailing_slash}$', true),
  ]);
}

export function restRouters(machine: Machine, views: Views): Models {
  const read = (object: Value, name: string): Value => machine.byDefault(machine.get(object, name));
  /** The route that `@action` gave a method. */
  const actions = new Map<Value, Table>();

  const action: Behaviour = (call) =>
    new Native(({ args: [given] }) => {
      const method = machine.force(given);
      const nameOf = (target: Value): Value => read(unwrap(machine, target).at(-1), '__name__');
      const mapping = new Dictionary();
      const methods = machine.byDefault(argument(call, 0, 'methods')) ?? new List(['get']);
      for (const verb of itemsOf(machine, methods).items.map((item) => machine.byDefault(item)))
        mapping.entries.set(typeof verb === 'string' ? verb.toLowerCase() : verb, nameOf(method));
      const adders = VERBS.map((verb): [string, Behaviour] => [
        verb,
        ({ args: [other] }) => {
          mapping.entries.set(verb, nameOf(other));
          return other;
        },
      ]);
      if (method instanceof Table) method.entries.set('mapping', withMethods(Object.fromEntries(adders)));
      const path = machine.byDefault(argument(call, 2, 'url_path')) || nameOf(method);
      actions.set(method, routeRecord(path, machine.byDefault(argument(call, 1, 'detail')), mapping));
      return method;
    });

  const actionsOf = (viewset: Class): Table[] => {
    const members = lineage(machine, viewset).flatMap((type) => (type as Class).source?.node.members ?? []);
    const names = members.flatMap((member) => (member.kind === 'method' && member.value.decorators ? member.name : []));
    return unique(names).flatMap((name) =>
      unwrap(machine, views.attribute(viewset, name)).flatMap((layer) => actions.get(layer) ?? []),
    );
  };

  const lookupOf = (router: Table, viewset: Class, namePrefix: Value = ''): Value => {
    const option = (name: string): Value => machine.byDefault(views.attribute(viewset, name));
    const name = [namePrefix, option('lookup_url_kwarg') ?? option('lookup_field') ?? 'pk'];
    if (router.entries.get('_use_regex') !== false)
      return concatenate(machine, ['(?P<', ...name, '>', option('lookup_value_regex') ?? '[^/.]+', ')']);
    const converter = option('lookup_value_converter') ?? option('lookup_value_regex') ?? 'str';
    return concatenate(machine, ['<', converter, ':', ...name, '>']);
  };

  const patternsOf = (router: Table, [prefix, viewset]: Value[], site: CodeRange): Value => {
    if (!(viewset instanceof Class)) {
      machine.report(site, 'the viewset is not known, or comes from an installed package');
      return new List();
    }
    const doubt = views.doubtAboutBases(viewset);
    if (doubt !== undefined) machine.report(site, doubt);
    const isRegex = router.entries.get('_use_regex') !== false;
    const fullPrefix = machine.byDefault(concatenate(machine, [router.entries.get('parent_regex') ?? '', prefix]));
    const pattern = (route: Value, mapping: Value, path?: Value): UrlPattern[] => {
      const pairs = mapping instanceof Table ? [...mapping.entries] : [];
      const served = pairs.filter(([, name]) => typeof name !== 'string' || !isNullish(views.attribute(viewset, name)));
      const fields = { prefix: fullPrefix, lookup: lookupOf(router, viewset), url_path: path };
      const keywords = new Map(Object.entries({ ...fields, trailing_slash: read(router, 'trailing_slash') }));
      const url = machine.byDefault(invokeMethod(machine, read(route, 'url'), 'format', { args: [], keywords, site }));
      const tidy = typeof url === 'string' ? url.replace(fullPrefix === '' ? /^\^\/?|\$$/g : /^\^|\$$/g, '') : url;
      const view = new ClassView(viewset, new Dictionary(served));
      return served.length > 0 ? [new UrlPattern(tidy, isRegex, view, site)] : [];
    };
    const extra = actionsOf(viewset);
    const routes = itemsOf(machine, read(router, 'routes'));
    const patterns = routes.items.flatMap((route) => {
      if (read(route, 'mapping') !== undefined) return pattern(route, read(route, 'mapping'));
      return extra
        .filter((found) => read(found, 'detail') === read(route, 'detail'))
        .flatMap((found) => pattern(route, read(found, 'mapping'), read(found, 'url')));
    });
    return new List(patterns, routes.open);
  };

  const getUrls: Behaviour = ({ self, site }) => {
    const urls = new List();
    forEachItem(machine, machine.get(self, 'registry'), (entry) => {
      const parts = itemsOf(machine, entry).items.map((part) => machine.byDefault(part));
      const found = patternsOf(self as Table, parts, entry instanceof Registration ? entry.site : site);
      return void append(machine, urls, itemsOf(machine, found));
    });
    return urls;
  };

  const register: Behaviour = (call) => {
    const parts = ['prefix', 'viewset', 'basename'].map((name, index) => argument(call, index, name) ?? null);
    const registry = machine.get(call.self, 'registry');
    if (registry instanceof List) append(machine, registry, new List([new Registration(parts, call.site)]));
    return null;
  };

  const prepare = (self: Table, call: Invocation, firstOption: number): void => {
    const isOff = (index: number, name: string): boolean =>
      machine.byDefault(argument(call, firstOption + index, name)) === false;
    self.entries
      .set('registry', new List())
      .set('trailing_slash', isOff(0, 'trailing_slash') ? '' : '/')
      .set('_use_regex', !isOff(1, 'use_regex_path'));
    self.missing = (name) =>
      name === 'urls' ? invokeMethod(machine, self, 'get_urls', { args: [], site: call.site }) : UNKNOWN;
  };

  const routerClass = (initialise: Class['initialise']): Class => {
    const type = new Class('SimpleRouter');
    type.initialise = initialise;
    withMethods({ register, get_urls: getUrls }, type.members).entries.set('routes', usualRoutes());
    return type;
  };

  /** drf-nested-routers: all its routes lie below one object of a parent's viewset. */
  const nested = routerClass((self, call) => {
    prepare(self, call, 2);
    const [parent, prefix] = ['parent_router', 'parent_prefix'].map((name, index) =>
      machine.byDefault(argument(call, index, name)),
    );
    const viewset = itemsOf(machine, machine.get(parent, 'registry'))
      .items.map((entry) => itemsOf(machine, entry).items.map((part) => machine.byDefault(part)))
      .find(([registered]) => registered === prefix)?.[1];
    if (!(parent instanceof Table) || !(viewset instanceof Class))
      return void self.entries.set('parent_regex', UNKNOWN);
    const lookup = lookupOf(parent, viewset, concatenate(machine, [call.keywords?.get('lookup') ?? 'nested', '_']));
    const above = [parent.entries.get('parent_regex') ?? '', prefix, prefix === '' ? '' : '/', lookup, '/'];
    self.entries.set('parent_regex', concatenate(machine, above));
    if (!call.keywords?.has('trailing_slash')) self.entries.set('trailing_slash', read(parent, 'trailing_slash'));
  });

  const simple = routerClass((self, call) => prepare(self, call, 0));
  return {
    'rest_framework.decorators.action': action,
    ...within(['rest_framework.routers', 'rest_framework_nested.routers'], {
      SimpleRouter: simple,
      DefaultRouter: simple,
      Route: (call) => routeRecord(argument(call, 0, 'url'), argument(call, 3, 'detail'), argument(call, 1, 'mapping')),
      DynamicRoute: (call) => routeRecord(argument(call, 0, 'url'), argument(call, 2, 'detail')),
    }),
    ...within('rest_framework_nested.routers', { NestedSimpleRouter: nested, NestedDefaultRouter: nested }),
  };
}
