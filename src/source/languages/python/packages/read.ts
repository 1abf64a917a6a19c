import { entriesOf, groupBy, isRecord, itemsOf, recordOf } from '../../../../support/collections.js';
import { emptyManifest, type Lockfile, type Manifest } from '../../packaging.js';

const REQUIREMENT = /^([a-z\d][\w.-]*)\s*($|[[(<>=!~@;].*)/i;
const DEVELOPMENT = /\b(dev|development|tests?|testing|lint|docs?|typing)\b/;
/** Tools that install or build. The tables of all others are no concern of a server. */
const BUILD_TOOLS = /^(setuptools|hatch|flit|pdm|maturin|fastapi)/;

/** As PEP 503 has it. */
function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

async function parseToml(text: string): Promise<Record<string, unknown>> {
  return (await import('smol-toml')).parse(text);
}

function addRequirement({ requires }: Manifest, name: string, range: string, isDevelopment: boolean): void {
  const other = requires[normalName(name)];
  requires[normalName(name)] = {
    range: [other?.range, range].join(' ').trim(),
    isDevelopment: isDevelopment && (other?.isDevelopment ?? true),
  };
}

/** A line that names no package, such as an option or an address, is a setting. */
function addRequirements(manifest: Manifest, lines: readonly unknown[], isDevelopment: boolean): void {
  for (const line of lines.filter((item) => typeof item === 'string')) {
    const [, name, range = ''] = REQUIREMENT.exec(line) ?? [];
    if (name !== undefined) addRequirement(manifest, name, range.replace(/\s+/g, ''), isDevelopment);
    else if (!isDevelopment) manifest.settings[line] = true;
  }
}

export async function readManifest(path: string, text: string): Promise<Manifest> {
  if (path.endsWith('.toml')) return pyproject(await parseToml(text));
  if (path.endsWith('Pipfile')) return pipfile(await parseToml(text));
  const manifest = emptyManifest();
  const lines = text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*|\s--hash\S+/g, '').trim());
  addRequirements(manifest, lines.filter(Boolean), DEVELOPMENT.test(path.replaceAll('_', '-')));
  return manifest;
}

function pyproject(document: Record<string, unknown>): Manifest {
  const manifest = emptyManifest();
  const [project, tools] = [recordOf(document.project), recordOf(document.tool)];
  const [poetry, { 'dev-dependencies': uvDevelopment, ...uv }] = [recordOf(tools.poetry), recordOf(tools.uv)];

  addRequirements(manifest, itemsOf(project.dependencies), false);
  for (const [extra, lines] of entriesOf(project['optional-dependencies']))
    addRequirements(manifest, itemsOf(lines), DEVELOPMENT.test(extra));
  for (const [group, lines] of entriesOf(document['dependency-groups']))
    addRequirements(manifest, itemsOf(lines), DEVELOPMENT.test(group));
  addRequirements(manifest, itemsOf(uvDevelopment), true);
  const poetryGroups = [
    ['main', poetry.dependencies],
    ['dev', poetry['dev-dependencies']],
    ...entriesOf(poetry.group).map(([group, table]) => [group, recordOf(table).dependencies]),
  ];
  for (const [group, table] of poetryGroups) {
    for (const [name, range] of entriesOf(table))
      addRequirement(manifest, name, JSON.stringify(range), DEVELOPMENT.test(String(group)));
  }

  for (const [name, target] of [project.scripts, poetry.scripts].flatMap(entriesOf))
    manifest.scripts[name] = String(target);
  const groups = [project['entry-points'], poetry.plugins].flatMap(entriesOf);
  manifest.plugins = groups.flatMap(([, group]) => entriesOf(group).map(([, target]) => String(target)));
  manifest.metadata = JSON.stringify([project.version, poetry.version, groups]);
  manifest.resolutions = { 'tool.uv': uv, 'tool.poetry.source': poetry.source };
  Object.assign(manifest.settings, {
    'project.name': project.name ?? poetry.name,
    'project.requires-python': project['requires-python'],
    'build-system.build-backend': recordOf(document['build-system'])['build-backend'],
    'tool.poetry.packages': poetry.packages,
  });
  for (const [tool, table] of entriesOf(tools)) if (BUILD_TOOLS.test(tool)) manifest.settings[`tool.${tool}`] = table;
  return manifest;
}

/** Every table that is not one of Pipenv's own is a group of packages. */
function pipfile({ scripts, source, requires, pipenv, ...groups }: Record<string, unknown>): Manifest {
  const manifest = emptyManifest();
  for (const [group, table] of Object.entries(groups)) {
    for (const [name, range] of entriesOf(table))
      addRequirement(manifest, name, JSON.stringify(range), DEVELOPMENT.test(group));
  }
  for (const [name, command] of entriesOf(scripts))
    manifest.scripts[name] = typeof command === 'string' ? command : JSON.stringify(command);
  manifest.settings = { source, requires, pipenv };
  return manifest;
}

/** uv, Poetry and PDM all list `[[package]]` tables. An environment holds one version of a name, so that is the id. */
export async function readLockfile(name: string, text: string): Promise<Lockfile> {
  if (name === 'Pipfile.lock') throw new Error('it does not say which package needs which');
  const lock = await parseToml(text);
  if (!lock.package && !lock.version && !lock.metadata) throw new Error('it lists no packages');
  const byName = groupBy(itemsOf(lock.package).map(recordOf), (entry) => normalName(String(entry.name)));
  const packages = [...byName].map(([id, entries]): [string, Lockfile['packages'][string]] => [
    id,
    { name: id, version: entries.map(versionOf).join(' '), needs: entries.flatMap(needsOf).map(normalName) },
  ]);
  return { packages: Object.fromEntries(packages) };
}

function versionOf({ version, source, revision }: Record<string, unknown>): string {
  const { git, url, resolved_reference: commit, editable, virtual } = recordOf(source);
  // The project's own packages are read as source.
  return (editable ?? virtual) ? '' : [version, git, commit ?? url, revision].filter(Boolean).join(' ');
}

function needsOf({ dependencies, 'optional-dependencies': extras }: Record<string, unknown>): string[] {
  if (isRecord(dependencies)) return Object.keys(dependencies);
  return [dependencies, ...entriesOf(extras).map(([, needs]) => needs)]
    .flatMap(itemsOf)
    .map((need) => (isRecord(need) ? String(need.name) : (REQUIREMENT.exec(String(need))?.[1] ?? '')));
}
