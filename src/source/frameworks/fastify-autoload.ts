import { posix } from 'node:path';
import { isFolder, namesIn, treePath } from '../evaluate/file-system.js';
import { copyEntries } from '../evaluate/iteration.js';
import { safeRegExp } from '../evaluate/modelling.js';
import type { Machine } from '../evaluate/machine.js';
import {
  isFunction,
  isOpaque,
  List,
  Native,
  record,
  Regex,
  Table,
  type Invocation,
  type Value,
} from '../evaluate/values.js';
import type { Routing } from './routing.js';

type Register = (instance: Table, plugin: Value, options: Value) => void;

/** `Symbol.for('skip-override')`, which marks a plugin that gets no scope of its own. */
export const SKIPS_SCOPE = 'Symbol(skip-override)';

const SCRIPT = /(?<!\.d)\.[cm]?[jt]s$/;
const INDEX = /^index\.[cm]?[jt]s$/i;
const HOOKS = /^[_.]?auto_?hooks\.[cm]?[jt]s$/i;

interface Folder {
  path: string;
  /** From the autoloaded folder, starting with a slash or empty. */
  relative: string;
  prefix: string;
  hooks: string[];
  depth: number;
}

/** `@fastify/autoload`: registers a folder's files as plugins. Folders become prefixes, and files do not. */
export function autoload(routing: Routing, machine: Machine, call: Invocation, register: Register): void {
  const [instance, given] = call.args as [Table, Value];
  const option = (name: string): Value => machine.byDefault(routing.option(given, name));
  const matches = (filter: Value, text: string): boolean => {
    if (typeof filter === 'string') return text.includes(filter);
    if (filter === undefined) return false;
    const answer =
      filter instanceof Regex
        ? safeRegExp(machine, filter, text)?.test(text)
        : machine.test(machine.call(filter, [text], call));
    const byDefault = typeof answer === 'object' ? answer.byDefault : answer;
    if (byDefault === undefined) machine.report(call.site, 'which files are autoloaded is not known');
    return byDefault ?? false;
  };
  const named = (pattern: string, byDefault: RegExp, name: string): boolean =>
    option(pattern) ? matches(option(pattern), name) : byDefault.test(name);
  const load = (path: string): Value => machine.loader.importDynamically(machine.loader.file(call.site.file), path);

  const registerFile = (scope: Table, folder: Folder, name: string): void => {
    const relative = `${folder.relative}/${name}`;
    if (
      (option('matchFilter') && !matches(option('matchFilter'), relative)) ||
      matches(option('ignoreFilter'), relative)
    )
      return;
    const module = load(posix.join(folder.path, name));
    const content = machine.byDefault(machine.get(module, 'default'));
    const exported = (key: string): Value =>
      machine.byDefault(machine.get(module, key)) ??
      (content instanceof Table ? machine.byDefault(content.entries.get(key)) : undefined);
    const plugin = isFunction(content) || isOpaque(content) ? content : routeObjects(content);
    if (exported('autoload') === false || plugin === undefined) return;

    const options = new Table();
    for (const source of [exported('autoConfig'), option('options')]) copyEntries(machine, options, source);
    options.entries.set('prefix', prefixOf(folder, options.entries.get('prefix'), exported));
    if (option('encapsulate') === false && plugin instanceof Table) plugin.entries.set(SKIPS_SCOPE, true);
    register(scope, plugin, options);
  };

  const prefixOf = (folder: Folder, configured: Value, exported: (key: string) => Value): Value => {
    const own = exported('autoPrefix');
    const appends = own !== undefined && folder.prefix !== '' && option('appendAutoPrefix') === true;
    const parts = [
      machine.byDefault(configured) ?? '',
      ...(appends ? [folder.prefix, '/', own] : [own ?? folder.prefix]),
    ];
    const prefix =
      exported('prefixOverride') ??
      parts.find((part) => typeof part !== 'string') ??
      (parts[0] as string).replace(/\/$/, '') + (parts.slice(1) as string[]).join('').replace(/\/+/g, '/');
    if (option('routeParams') !== true || typeof prefix !== 'string') return prefix;
    return prefix.includes('__') ? prefix.replaceAll('__', ':') : prefix.replaceAll('/_', '/:');
  };

  const routeObjects = (content: Value): Value => {
    if (!(content instanceof List || (content instanceof Table && content.entries.has('method')))) return undefined;
    return new Native(({ args: [scope] }) => machine.call(machine.get(scope, 'route'), [content], call, scope));
  };

  const visit = (folder: Folder): void => {
    const names = namesIn(machine, folder.path) ?? [];
    const ignored = option('ignorePattern');
    const isWanted = (name: string): boolean =>
      !matches(typeof ignored === 'string' ? new Regex(ignored, '') : ignored, `${folder.relative}/${name}`.slice(1));
    const folders = names.filter((name) => isFolder(machine, posix.join(folder.path, name)));
    const scripts = names.filter((name) => !folders.includes(name) && named('scriptPattern', SCRIPT, name));
    const own = option('autoHooks') === true ? scripts.filter((name) => named('autoHooksPattern', HOOKS, name)) : [];
    const hooks = [
      ...(own.length > 0 && option('overwriteHooks') === true ? [] : folder.hooks),
      ...own.map((name) => posix.join(folder.path, name)),
    ];
    const index = scripts.find((name) => named('indexPattern', INDEX, name));
    const plugins = index
      ? [index]
      : scripts.filter((name) => isWanted(name) && !named('autoHooksPattern', HOOKS, name));

    const registerAll = (scope: Table): void => plugins.forEach((name) => registerFile(scope, folder, name));
    if (hooks.length === 0) registerAll(instance);
    else {
      const withHooks = new Native(({ args: [scope] }) => {
        for (const file of hooks) machine.call(machine.get(load(file), 'default'), [scope, record({})], call);
        return void registerAll(scope as Table);
      });
      register(instance, withHooks, undefined);
    }

    const limit = option('maxDepth');
    if (typeof limit === 'number' && folder.depth >= limit) return;
    for (const name of folders.filter(isWanted)) {
      const naming = option('dirNameRoutePrefix');
      const segment = isFunction(naming)
        ? machine.byDefault(machine.call(naming, [folder.path, name], call))
        : naming !== false && name;
      if (isOpaque(segment)) return routing.notFollowed(call, segment, 'prefix of an autoloaded folder');
      const prefix = `${folder.prefix}/${typeof segment === 'string' ? segment : ''}`;
      const inherited = option('cascadeHooks') === true ? hooks : [];
      visit({
        path: posix.join(folder.path, name),
        relative: `${folder.relative}/${name}`,
        prefix,
        hooks: inherited,
        depth: folder.depth + 1,
      });
    }
  };

  const path = option('dir');
  if (typeof path === 'string' && treePath(machine, path) !== undefined)
    visit({ path, relative: '', prefix: '', hooks: [], depth: 0 });
  else machine.report(call.site, 'the autoloaded folder is not known');
}
