import { unique } from '../../support/collections.js';
import type { Place } from '../../support/position.js';
import { findAll, lastName } from '../syntax/walk.js';
import { basePathOf } from './app-files.js';
import { filesOfComponents } from './components.js';
import type { Term } from './constants.js';
import type { App, PageFramework } from './model.js';
import { isGroup, pathsOf, type Segment } from './segments.js';

const DECLARES_ROUTE = /\bcreate(?:Lazy|Root)?(?:File)?Route(?:WithContext|r)?\s*[(<]/;
const MAX_DEPTH = 32;

/** One route of the tree. */
interface Node extends Place {
  /** The path with its layouts and groups, such as `/_auth/posts/$id`. An index ends in a slash. */
  id: string;
  own: string[];
  endpoint?: true;
}

/** File routes state their own id, which the framework's generator keeps equal to the file's place. */
export const tanstack: PageFramework = {
  packages: ['@tanstack/react-router', '@tanstack/solid-router', '@tanstack/vue-router', '@tanstack/react-start'],
  read(app) {
    const calls = app
      .sourcesMatching(DECLARES_ROUTE)
      .flatMap((file) => findAll(app.constants.statementsOf(file), 'call').map((node): Term => ({ node, file })));
    const router = calls.find((call) => calleeOf(call) === 'createRouter');
    const base = basePathOf(app, router && optionOf(app, router, 'basepath'));
    const roots = calls.filter((call) => calleeOf(call)?.startsWith('createRootRoute'));
    const shell = roots.flatMap((root) => [root.file, ...componentsOf(app, root)]);
    const nodes = calls.flatMap((call) => fileRoute(app, call) ?? codeRoute(app, call) ?? []);

    for (const { id, file, line, own, endpoint } of nodes) {
      if (/\/_[^/]*$/.test(id) || isGroup(id.slice(id.lastIndexOf('/') + 1))) continue;
      const parents = nodes.filter((other) => other.id !== '/' && id.startsWith(`${other.id}/`));
      const frames = unique([...shell, ...parents.flatMap((parent) => parent.own)]);
      app.add(pathsOf(id.split('/').map(segmentOf)), { file, line, base, own, frames, ...(endpoint && { endpoint }) });
    }
  },
};

function calleeOf({ node }: Term): string | undefined {
  return node.kind === 'call' ? lastName(node) : undefined;
}

function optionOf({ constants }: App, call: Term, name: string): Term | undefined {
  return constants.property(constants.argumentsOf(call)[0], name);
}

function componentsOf(app: App, call: Term): string[] {
  return filesOfComponents(
    app.constants,
    ['component', 'loader'].map((name) => optionOf(app, call, name)),
  );
}

/** `createFileRoute('/posts/$id')({ component })`. */
function fileRoute(app: App, call: Term): Node | undefined {
  const { node, file } = call;
  if (node.kind !== 'call' || node.callee.kind !== 'call' || !/^create(Lazy)?FileRoute$/.test(calleeOf(call) ?? ''))
    return undefined;
  const id = app.constants.text(app.constants.argumentsOf({ node: node.callee, file })[0]);
  if (id === undefined)
    return void app.cannotTell({ file, line: node.line }, 'the path of this page is not a constant');
  const isEndpoint = optionOf(app, call, 'server') && !optionOf(app, call, 'component');
  return { id, file, line: node.line, own: [file], ...(isEndpoint && { endpoint: true }) };
}

/** `createRoute({ getParentRoute: () => posts, path: '$id' })`. */
function codeRoute(app: App, call: Term): Node | undefined {
  const { node, file } = call;
  if (node.kind !== 'call' || !optionOf(app, call, 'getParentRoute') || calleeOf(call) !== 'createRoute')
    return undefined;
  const id = idOf(app, call, 0);
  if (id === undefined)
    return void app.cannotTell({ file, line: node.line }, 'the path of this page is not a constant');
  return { id, file, line: node.line, own: componentsOf(app, call) };
}

function idOf(app: App, call: Term, depth: number): string | undefined {
  const { constants } = app;
  if (calleeOf(call)?.startsWith('createRootRoute')) return '';
  const getParent = optionOf(app, call, 'getParentRoute');
  if (!getParent || depth > MAX_DEPTH) return undefined;
  const parent = constants.follow({
    ...getParent,
    node: { kind: 'call', callee: getParent.node, args: [], line: 1, endLine: 1 },
  });
  const [above, path] = [idOf(app, parent, depth + 1), optionOf(app, call, 'path')];
  const own = path ? constants.text(path) : `_${constants.text(optionOf(app, call, 'id'))}`;
  return above === undefined || own === undefined ? undefined : `${above}/${own.replace(/^\//, '')}`;
}

function segmentOf(name: string): Segment {
  if (name.startsWith('_') || isGroup(name)) return [''];
  const optional = /\{-\$\w+\}/.exec(name)?.[0];
  if (optional) return ['', optional.replace('-', '')].flatMap((way) => segmentOf(name.replace(optional, () => way)));
  return [
    name
      .replace(/_$/, '')
      .replace(/^\$$|\{\$\}/, '{path:path}')
      .replace(/^\$(.+)|\{\$(\w+)\}/g, '{$1$2}')
      .replace(/\[(.*?)\]/g, '$1'),
  ];
}
