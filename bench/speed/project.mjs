// A git repository with a server, a map and an installed hook.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { generateMap } from './map.mjs';

const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(GIT_|FEATUREMAP_|NODE_EXTRA_CA_CERTS$)/.test(name),
);
const ENVIRONMENT = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: '/dev/null', NO_COLOR: '1' };

export function execute(command, cwd, { env = {}, mayFail = false } = {}) {
  const [program, ...args] = command;
  const result = spawnSync(program, args, {
    cwd,
    env: { ...ENVIRONMENT, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (result.status !== 0 && !mayFail)
    throw new Error(`${command.join(' ')} failed:\n${(result.stdout + result.stderr).slice(0, 2000)}`);
  return result;
}

/** `server` has an `entry`, and its `files` or the `folder` to copy them from. `size` is the map's, or `init` for its draft. */
export function createProject(root, server, size, runFeaturemap) {
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  const git = (...args) =>
    execute(['git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], root);
  const featuremap = (...args) => runFeaturemap(args, root);
  if (server.folder)
    cpSync(server.folder, root, { recursive: true, filter: (path) => !/\/(\.git|node_modules|\.venv)$/.test(path) });
  write(server.files ?? {});
  git('init', '--quiet');
  const { routes } = JSON.parse(featuremap('routes', '--entry', server.entry, '--format', 'json').stdout);
  const callable = routes.filter(({ method }) => method !== 'HEAD' && method !== 'OPTIONS');
  const map = size === 'init' ? {} : generateMap(callable, size);
  if (size === 'init') featuremap('init', '--entry', server.entry);
  else write({ ...map, 'featuremap.yaml': `map: feature-map\nentry: ${server.entry}\n` });
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start');
  if (size !== 'init') featuremap('hook', 'install');

  const { handler } = routes.filter((route) => route.handler)[routes.length >> 1];
  const changes = {
    map: [Object.keys(map)[0], (text, number) => text.replace('Edition 0', `Edition ${number}`)],
    handler: [handler.file, (text, number) => withStatement(text, handler, number)],
    startUp: [handler.file, (text, number) => withConstant(text, handler, number)],
  };
  const mapText = Object.values(map).join('');
  const cache = join(root, '.git/featuremap/cache');
  let edition = 0;
  return {
    root,
    routes: routes.length,
    mapBytes: mapText.length,
    shellBytes: (mapText.match(/```sh\n[^]*?```/g) ?? []).join('').length,
    /** Stages a change of that kind that no run has seen, in place of the last one. */
    stage(kind) {
      git('reset', '--quiet', '--hard');
      if (kind === undefined) return;
      const [path, change] = changes[kind];
      write({ [path]: change(readFileSync(join(root, path), 'utf8'), ++edition) });
      git('add', path);
    },
    withoutCache(run) {
      renameSync(cache, `${cache}-aside`);
      const result = run();
      rmSync(cache, { recursive: true, force: true });
      renameSync(`${cache}-aside`, cache);
      return result;
    },
  };
}

/** Adds a declaration at the top level, after which the routes must be worked out again. */
function withConstant(text, { file }, number) {
  return `${text}\n${file.endsWith('.py') ? '' : 'export const '}EDITION = ${number}\n`;
}

/** Adds a statement at the start of a handler's body. */
function withStatement(text, { file, line }, number) {
  const lines = text.split('\n');
  const opening = lines.findIndex(
    (content, index) => index >= line - 1 && /[:{]$/.test(content) && !content.startsWith('@'),
  );
  lines.splice(
    opening + 1,
    0,
    `${/^\s*/.exec(lines[opening + 1])[0]}${file.endsWith('.py') ? 'print' : 'console.log'}(${number})`,
  );
  return lines.join('\n');
}
