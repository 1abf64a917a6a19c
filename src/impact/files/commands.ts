import type { Config } from '../../config/schema.js';
import { folderOf, foldersAbove, inFolder, joinPath, nameOf } from '../../repo/paths.js';
import type { Tree } from '../../repo/tree.js';
import { LANGUAGES, languageOf } from '../../source/languages/index.js';
import type { Modules } from '../../source/modules/modules.js';
import type { Resolver } from '../../source/syntax/linkage.js';
import { unique } from '../../support/collections.js';
import { isTest } from '../file-kinds.js';
import { smallText } from './includes.js';
import { stemOf } from './path-pattern.js';

/** A tool's settings, with the tool's name as the first group: `drizzle.config.ts`, `alembic.ini`, `Makefile`. */
const SETTINGS =
  /^\.?([a-z]+)(?:\.config\.\w+|\.conf\.py|\.ini|\.json|\.toml|file(?:\.\w+)?|rc(?:\.\w+)?|(?:-compose)?\.ya?ml)$/i;

const BEFORE_FOLDER = /^(cd|pushd|-C|--(prefix|cwd|(app-|ch)?dir(ectory)?|project))$/;

const LAUNCHER = /^(index|main|__main__|app|server?|start|run|boot(strap)?|www|[aw]sgi)$/;

/** For a config with no command that starts the server: the files near the entry that may import it in order to. */
export function likelyLaunchers(tree: Tree, entry: string): string[] {
  const folders = foldersAbove(entry).flatMap((folder) => [folder, inFolder(folder, 'bin')]);
  const stem = stemOf(nameOf(entry));
  const name = /^(index|__init__)$/.test(stem) ? nameOf(folderOf(entry)) : stem;
  const imports = (line: string): boolean =>
    /\b(import|from|require)\b/.test(line) && line.split(/[^\w-]+/).includes(name);
  return tree
    .list()
    .filter((path) => LAUNCHER.test(stemOf(nameOf(path))) && folders.includes(folderOf(path)) && !isTest(path))
    .filter((path) => languageOf(path) === languageOf(entry) && smallText(tree, path).split('\n').some(imports));
}

/** The commands that every replay may run, each with its key in the config. */
export function launchCommands({
  server,
  harness,
  services = {},
  identities = {},
  recipes,
}: Config): [string, string][] {
  const commands = [
    ...(['start', 'build', 'before', 'after'] as const).map((key) => [`server.${key}`, server?.[key]]),
    ...Object.entries(server?.env ?? {}).map(([name, value]) => [`server.env.${name}`, String(value)]),
    ...(['launch', 'health', 'stop'] as const).map((key) => [`harness.${key}`, harness?.[key]]),
    ...Object.entries(services).flatMap(([name, { start, ready }]) => [
      [`services.${name}.start`, start],
      [`services.${name}.ready`, ready],
    ]),
    ...Object.entries(identities).map(([name, { login }]) => [`identities.${name}.login`, login]),
    ['recipes.shared', recipes?.shared],
  ];
  return commands.filter((entry): entry is [string, string] => entry[1] !== undefined);
}

/**
 * The words of shell text, or of a file of settings. Which of them are files is for the tree to say, so no parser is
 * needed. A variable before a path is taken for one of the folders that the command may run in.
 */
export function wordsOf(text: string): string[] {
  const plain = text.replace(/(^|\s)#.*/g, '').replace(/(\$\{?\w+\}?|\)|%\(\w+\)s)"?\//g, ' ./');
  return plain.match(/[^\s"'`=,;&|<>()[\]]+/g) ?? [];
}

/** `bases`, and the folders that the command changes to or points a tool at. */
export function workingFolders(tree: Tree, words: readonly string[], bases: readonly string[]): string[] {
  const named = words.filter((_, index) => index > 0 && BEFORE_FOLDER.test(words[index - 1] as string));
  const folders = named.flatMap((word) => bases.flatMap((base) => joinPath(base, word) ?? []));
  return unique([...bases, ...folders.filter((folder) => tree.hasFolder(folder))]);
}

/** The files that a word stands for as it is. A client marks an upload with `@`. `names` are those of the tree's files. */
export function filesSpelt(tree: Tree, names: ReadonlySet<string>, word: string, bases: readonly string[]): string[] {
  const bare = word.replace(/^.*@|:.*/g, '');
  if (!names.has(nameOf(word)) && !names.has(nameOf(bare))) return [];
  const spellings = unique([word, bare]);
  return bases
    .flatMap((base) => spellings.flatMap((path) => joinPath(base, path) ?? []))
    .filter((path) => tree.has(path));
}

/** The source files that a word stands for as a module: `dist/main.js`, `-r ./tracing`, `app.main:app`. */
export function modulesNamed(
  modules: Modules,
  word: string,
  previous: string | undefined,
  bases: readonly string[],
): string[] {
  const found: string[] = [];
  for (const language of LANGUAGES) {
    const specifiers = unique(language.loading?.specifiersOf(word, previous) ?? []);
    for (const base of specifiers.length > 0 ? bases : []) {
      const path = firstFileOf(specifiers, modules.resolver(language), inFolder(base, 'command'));
      if (path !== undefined) found.push(path);
    }
  }
  return found;
}

function firstFileOf(specifiers: readonly string[], resolver: Resolver, importer: string): string | undefined {
  for (const specifier of specifiers) {
    const target = resolver.resolve(importer, specifier);
    if (target.kind === 'file') return target.path;
  }
  return undefined;
}

/** Those of `candidates` that a tool among the words would read by itself. */
export function settingsOfTools(
  candidates: readonly string[],
  words: readonly string[],
  bases: readonly string[],
): string[] {
  const tools = new Set(words.filter((word) => !/[./]/.test(word)).flatMap((word) => word.split('-', 1)));
  return candidates.filter(
    (path) => bases.includes(folderOf(path)) && tools.has(SETTINGS.exec(nameOf(path))?.[1]?.toLowerCase() ?? '.'),
  );
}

export function mayBeSettings(path: string): boolean {
  return SETTINGS.test(nameOf(path));
}
