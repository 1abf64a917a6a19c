import type { CodeRange } from '../../../routes/table.js';
import { choose, optionsOf, whenPresent } from '../../evaluate/choices.js';
import { forEachItem, itemsOf } from '../../evaluate/iteration.js';
import type { Machine, Models } from '../../evaluate/machine.js';
import { argument, first, within } from '../../evaluate/modelling.js';
import { concatenate } from '../../evaluate/operators.js';
import { Module } from '../../evaluate/scope.js';
import {
  ABSENT,
  Choice,
  External,
  List,
  Table,
  Unknown,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import { canMatchSlash, regexTemplates } from '../regex-paths.js';
import type { PathStyle, Router } from '../router.js';
import { routerOf, type Routing } from '../routing.js';
import { declarationOf, type Settings } from './settings.js';
import type { Views } from './views.js';

/** Patterns are turned into templates one by one, since a table mixes both syntaxes. */
const TEMPLATES: PathStyle = { parse: (template) => [template], join: (prefix, path) => prefix + path };

/** What `path()` and `re_path()` give. */
export class UrlPattern extends Table {
  constructor(
    readonly route: Value,
    readonly isRegex: boolean,
    /** A view, or what `include()` gives. */
    readonly target: Value,
    readonly site: CodeRange,
  ) {
    super();
    this.open = true;
  }
}

class Included extends Table {
  constructor(
    readonly patterns: Value,
    /** The module that they come from. */
    readonly module?: Module,
  ) {
    super();
  }
}

/** Django's routes are data: lists of patterns, which are read once the root module has run. */
export class UrlTables {
  private readonly converters = new Map<Value, Value>();
  private readonly reading = new Set<Value>();

  constructor(
    private readonly routing: Routing,
    private readonly machine: Machine,
    private readonly views: Views,
    private readonly settings: Settings,
  ) {}

  models(): Models {
    const { machine } = this;
    const pattern =
      (isRegex: boolean): Behaviour =>
      (call) =>
        new UrlPattern(argument(call, 0, 'route'), isRegex, argument(call, 1, 'view'), call.site);
    const files = (prefix: Value, { site }: Invocation): List =>
      new List([new UrlPattern(prefix, false, new Included(new External('django.views.static')), site)]);
    const none: Behaviour = () => new List();
    return {
      ...within(['django.urls', 'django.urls.conf', 'django.conf.urls'], {
        path: pattern(false),
        re_path: pattern(true),
        url: pattern(true),
        include: (call) => this.include(argument(call, 0, 'arg'), call),
      }),
      ...within(['django.urls', 'django.urls.converters'], {
        register_converter: (call) =>
          void this.converters.set(machine.byDefault(argument(call, 1, 'type_name')), argument(call, 0, 'converter')),
      }),
      'django.conf.urls.i18n.i18n_patterns': (call) => {
        const patterns = new List(call.args, call.open);
        if (machine.byDefault(call.keywords?.get('prefix_default_language')) === false) return patterns;
        const prefix = concatenate(machine, [machine.get(this.settings.object, 'LANGUAGE_CODE'), '/']);
        return new List([new UrlPattern(prefix, false, new Included(patterns), call.site)]);
      },
      'django.conf.urls.static.static': (call) => {
        const prefix = machine.byDefault(argument(call, 0, 'prefix'));
        return typeof prefix === 'string' && /^[^:]+$/.test(prefix)
          ? files(prefix.replace(/^\//, ''), call)
          : new List();
      },
      'django.contrib.staticfiles.urls.staticfiles_urlpatterns': none,
      'debug_toolbar.toolbar.debug_toolbar_urls': (call) => files('__debug__/', call),
      'rest_framework.urlpatterns.format_suffix_patterns': first,
    };
  }

  /** Makes the app, if the module is a table of URLs. */
  serve(module: Module | undefined): void {
    const { machine, routing, settings } = this;
    const patterns = module ? machine.loader.lookUp(machine.loader.run(module), 'urlpatterns') : ABSENT;
    if (!module || patterns === ABSENT) return;
    const site = this.placeOfTable(module);
    const app = routing.create('django', TEMPLATES, site, true);
    app.started = true;
    for (const code of settings.namedCode()) routing.middleware(app, code);
    for (const name of settings.guardNames()) routing.middleware(app, { site }, { name });
    settings.noteInstalledApps();
    this.addAll(app, patterns, site);
  }

  private placeOfTable({ file }: Module): CodeRange {
    return { file, line: 1, endLine: 1, ...declarationOf(this.machine.environment.summaryOf(file), 'urlpatterns') };
  }

  /** Takes a module's name, a module, a list, or a pair of one of these and the app's name. */
  private include(given: Value, call: Invocation): Value {
    const { machine } = this;
    return machine.across(given, (value) => {
      if (typeof value === 'string')
        return this.include(machine.loader.importDynamically(machine.loader.file(call.site.file), value), call);
      if (value instanceof Module) return new Included(machine.get(value, 'urlpatterns'), value);
      return isNamedTable(machine, value) ? this.include(value.items[0], call) : new Included(value);
    });
  }

  private addAll(router: Router, patterns: Value, site: CodeRange): void {
    const { machine, routing } = this;
    const table = this.withoutRewrapping(machine.force(patterns));
    if (this.reading.has(table)) return;
    this.reading.add(table);
    forEachItem(
      machine,
      table,
      (item) =>
        void routing.each(item, (pattern) => {
          if (pattern instanceof UrlPattern) this.add(router, pattern);
          else routing.missingRouter({ site }, pattern, 'URL pattern');
        }),
    );
    this.reading.delete(table);
  }

  private add(router: Router, { route, isRegex, target, site }: UrlPattern): void {
    const { machine, routing } = this;
    routing.eachText(route, (text) => {
      const path = typeof text === 'string' ? new List(isRegex ? regexTemplates(text) : [this.template(text)]) : text;
      routing.each(this.holder(target), (value) => {
        const child = routerOf(value);
        if (child) return routing.mount(router, { site }, path, child);
        if (value instanceof Included) return this.addIncluded(router, path, value, site);
        if (value instanceof External && /\.(urls|urlpatterns)(\(\))?$/.test(value.name))
          return this.addIncluded(router, path, new Included(value), site);
        const { answers, doubt } = this.views.read(value);
        if (doubt !== undefined) machine.report(site, doubt);
        for (const answer of answers) routing.route(router, { site }, { ...answer, path });
      });
    });
  }

  /** `path()` also takes what `include()` would have made: a list, with the names of the app and its namespace. */
  private holder(target: Value): Value {
    return this.machine.across(target, (value) =>
      isNamedTable(this.machine, value) ? new Included(value.items[0]) : value,
    );
  }

  private addIncluded(router: Router, prefix: Value, { patterns, module }: Included, site: CodeRange): void {
    const { machine, routing } = this;
    const table = machine.force(patterns);
    const ready = routerOf(table);
    if (ready) return routing.mount(router, { site }, prefix, ready);
    // A package's router serves the project's own views, while a package's table is its own affair.
    const isForeignRouter = table instanceof External && /Router(\(\))?\./.test(table.name);
    if (table instanceof External && !isForeignRouter) return routing.opaque(router, { site }, prefix);
    if (table instanceof External || table instanceof Unknown)
      return routing.missingRouter({ site }, table, 'included table');
    const home = module?.file ? this.placeOfTable(module) : site;
    const child = routing.create('django', TEMPLATES, home, false);
    routing.mount(router, { site }, prefix, child);
    this.addAll(child, table, home);
  }

  private template(route: string): string {
    const { machine } = this;
    return route.replace(/<(?:([^>:]+):)?([^>]+)>/g, (_, converter: string | undefined, name: string) => {
      const custom = this.converters.get(converter);
      const pattern = custom && machine.byDefault(machine.get(custom, 'regex'));
      const isCatchAll =
        typeof pattern === 'string' ? canMatchSlash(pattern) : converter === 'path' || extendsPathConverter(pattern);
      return isCatchAll ? `{${name}:path}` : `{${name}}`;
    });
  }

  /** `if PREFIX: urlpatterns = [path(PREFIX, include(urlpatterns))]` is one setting: the default's table stands. */
  private withoutRewrapping(table: Value): Value {
    if (!(table instanceof Choice) || !table.hasDefault) return table;
    const [byDefault, ...others] = table.options;
    const usual = this.patternsIn(byDefault);
    const isRewrapped = (other: Value): boolean => {
      const theirs = this.patternsIn(other);
      const [lost, gained] = [without(usual, theirs), without(theirs, usual)];
      return this.wraps(gained, lost) || this.wraps(lost, gained);
    };
    return choose([byDefault, ...others.filter((other) => !isRewrapped(other))], true);
  }

  private wraps(outer: readonly Value[], inner: readonly Value[]): boolean {
    const held = outer
      .flatMap((pattern) => (pattern instanceof UrlPattern ? optionsOf(this.holder(pattern.target)) : []))
      .flatMap((target) => (target instanceof Included ? this.patternsIn(target.patterns) : []));
    return inner.length > 0 && without(inner, held).length === 0;
  }

  private patternsIn(table: Value): Value[] {
    return itemsOf(this.machine, table).items.map(whenPresent);
  }
}

function without(all: readonly Value[], unwanted: readonly Value[]): Value[] {
  return all.filter((item) => !unwanted.includes(item));
}

/** `(patterns, "app")`, which a list of patterns is not. */
function isNamedTable(machine: Machine, value: Value): value is List {
  if (!(value instanceof List) || value.items.length < 2 || value.items.length > 3) return false;
  const name = machine.byDefault(value.items[1]);
  return typeof name === 'string' || name === null;
}

function extendsPathConverter(inheritedPattern: Value): boolean {
  return inheritedPattern instanceof External && inheritedPattern.name.endsWith('.PathConverter.regex');
}
