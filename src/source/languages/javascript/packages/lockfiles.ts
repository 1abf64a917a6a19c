import { parseSyml } from '@yarnpkg/parsers';
import { foldersAbove, inFolder } from '../../../../repo/paths.js';
import { entriesOf, isRecord, recordOf } from '../../../../support/collections.js';
import type { Lockfile } from '../../packaging.js';

type Entry = Record<string, unknown>;
type ByFolder = Required<Pick<Lockfile, 'packages' | 'folders'>>;

const INSTALLED = /^(?:(.*)\/)?node_modules\/((?:@[^/]+\/)?[^/]+)$/;

export function readLockfile(name: string, text: string): Lockfile {
  if (name.endsWith('.json')) return npmLockfile(recordOf(JSON.parse(text)));
  // Yarn's parser reads its classic format and YAML. On a file of a megabyte it is much quicker than `yaml`.
  if (name === 'yarn.lock') return yarnLockfile(parseSyml(text));
  // pnpm may put a document about its own version first.
  if (name === 'pnpm-lock.yaml') return pnpmLockfile(parseSyml(text.split(/^---$/m).at(-1) ?? ''));
  throw new Error('its format is not supported');
}

function needsOf(entry: Entry, ...keys: string[]): [name: string, value: unknown][] {
  return ['dependencies', 'optionalDependencies', ...keys].flatMap((key) => entriesOf(entry[key]));
}

/** An id is the folder that the package is installed in. */
function npmLockfile(lock: Entry): Lockfile {
  if (![1, 2, 3].includes(Number(lock.lockfileVersion))) throw new Error('its lockfileVersion is not supported');
  const entries = new Map(isRecord(lock.packages) ? entriesOf(lock.packages) : nestedPackages('', lock));
  const find = (from: string, name: string): string[] =>
    [from, ...foldersAbove(from)]
      .map((folder) => inFolder(folder, `node_modules/${name}`))
      .filter((id) => entries.has(id))
      .slice(0, 1);
  const lockfile: ByFolder = { packages: {}, folders: {} };
  for (const [id, value] of entries) {
    const [, folder = '', name] = INSTALLED.exec(id) ?? [];
    const entry = recordOf(value);
    if (name === undefined) continue;
    const linked = entry.link ? recordOf(entries.get(String(entry.resolved))) : undefined;
    const needs = needsOf(linked ?? entry, 'peerDependencies', 'peerDependenciesMeta');
    // The address of a registry's package says where it came from, and that of a git dependency what it is.
    const version = [entry.version, /^git|#/.test(String(entry.resolved)) ? entry.resolved : ''].join(' ').trim();
    const home = linked ? String(entry.resolved) : id;
    lockfile.packages[id] = { name, version, needs: needs.flatMap(([needed]) => find(home, needed)) };
    (lockfile.folders[folder] ??= {})[name] = id;
  }
  return lockfile;
}

/** The first version nests packages as their folders do. */
function nestedPackages(folder: string, parent: Entry): [string, unknown][] {
  return entriesOf(parent.dependencies).flatMap(([name, value]) => {
    const [id, entry] = [inFolder(folder, `node_modules/${name}`), recordOf(value)];
    return [[id, { ...entry, dependencies: entry.requires }], ...nestedPackages(id, entry)];
  });
}

function pnpmLockfile(lock: Entry): Lockfile {
  if (!/^[569](\.|$)/.test(String(lock.lockfileVersion))) throw new Error('its lockfileVersion is not supported');
  const entries = new Map(entriesOf(lock.snapshots ?? lock.packages));
  const lockfile: ByFolder = { packages: {}, folders: {} };
  const idsOf = (entry: Entry, ...keys: string[]): [name: string, id: string][] =>
    needsOf(entry, ...keys).flatMap(([name, value]) => {
      const version = String(isRecord(value) ? value.version : value);
      if (version.startsWith('link:')) return [];
      const spellings = [`${name}@${version}`, `/${name}@${version}`, `/${name}/${version}`, version];
      const id = spellings.find((spelling) => entries.has(spelling));
      if (id === undefined) throw new Error(`it lacks ${name} ${version}`);
      return [[name, id]];
    });
  for (const [id, value] of entries) {
    const [, name = id, version = ''] = /^\/?((?:@[^/]+\/)?[^/@]+)[@/](.*)$/.exec(id) ?? [];
    // The peers in brackets are among its needs.
    const own = [version.replace(/\(.*|(?<=^[\d.]+)_.*/, ''), /patch_hash=\w+/.exec(version)?.[0]].join(' ').trim();
    lockfile.packages[id] = { name, version: own, needs: idsOf(recordOf(value)).map(([, needed]) => needed) };
  }
  for (const [folder, importer] of entriesOf(lock.importers ?? { '.': lock }))
    lockfile.folders[folder === '.' ? '' : folder] = Object.fromEntries(idsOf(recordOf(importer), 'devDependencies'));
  return lockfile;
}

/** A key lists the requests that one package answers: `debug@^4.1.0, debug@^4.3.0`. */
function yarnLockfile(lock: Entry): Lockfile {
  const entries = entriesOf(lock).filter(([key]) => key !== '__metadata');
  if (!entries.every(([, entry]) => isRecord(entry) && entry.version)) throw new Error('an entry has no version');
  const nameIn = (request: string): string => request.replace(/(?<=.)@.*/, '');
  const idByRequest = new Map(entries.flatMap(([key]) => key.split(/, */).map((request) => [request, key])));
  const idsOf = ([name, range]: [string, unknown]): string[] => {
    const id = idByRequest.get(`${name}@${String(range)}`) ?? idByRequest.get(`${name}@npm:${String(range)}`);
    // A peer, or a request that `resolutions` redirects, may be any package of that name.
    return id === undefined ? entries.map(([key]) => key).filter((key) => nameIn(key) === name) : [id];
  };
  const packages = entries.map(([key, value]): [string, Lockfile['packages'][string]] => {
    const entry = recordOf(value);
    const source = String(entry.resolution ?? entry.resolved);
    const version = [entry.version, /^git|codeload|@(patch|git|https?)\b/.test(source) ? source : ''].join(' ').trim();
    const needs = needsOf(entry, 'peerDependencies', 'peerDependenciesMeta').flatMap(idsOf);
    return [key, { name: nameIn(key), version, needs }];
  });
  return { packages: Object.fromEntries(packages), requests: Object.fromEntries(idByRequest) };
}
