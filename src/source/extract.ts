import type { Workspace } from '../project/workspace.js';
import { foldersAbove, inFolder } from '../repo/paths.js';
import { readSource } from '../repo/tree.js';
import type { RouteTable, Unresolved } from '../routes/table.js';
import { compareText, getOrCreate, uniqueBy } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { javascript } from './evaluate/library/javascript.js';
import { python } from './evaluate/library/python.js';
import { LIMITS, OutOfBudget } from './evaluate/effort.js';
import { Machine, type Environment } from './evaluate/machine.js';
import { examplePaths } from './example-environment.js';
import { isUnknownPath } from './frameworks/flatten.js';
import { chooseApp } from './frameworks/choose-app.js';
import { FRAMEWORKS } from './frameworks/index.js';
import { Routing } from './frameworks/routing.js';
import { startServer } from './frameworks/start-up.js';
import { watchers, type Watchers } from './frameworks/watchers.js';
import { languageOf, withModules, type Modules } from './modules.js';
import type { Language } from './summary.js';
import { TextTest } from './text-test.js';

export interface Extraction extends RouteTable {
  /** Absent when the entry makes no app. */
  framework?: string;
  /** Where the app is made, and whether the program starts it. */
  app?: { file: string; line: number; started: boolean };
}

interface ExtractionInput extends Pick<Workspace, 'tree' | 'cache'> {
  modules: Modules;
  entry: string;
  /** We are only trying whether this file starts a server. */
  isTrial: boolean;
  settings: Environment['settings'];
}

/** A call that may register a route, on whatever object. Like a framework's `mention`, it only orders the reading. */
const REGISTRATION: Record<Language, RegExp> = {
  javascript:
    /\.(get|post|put|patch|delete|all|use|route|register)\s*(<[^(]{0,400}>)?\(\s*['"`]\/|\.openapi\(|\b(app|router)\.(get|post|put|patch|delete|all|use|route|register)\(/i,
  python: /^\s*@[\w.]+\.(get|post|put|patch|delete|head|options|route|api_route|websocket)\(/m,
};

/** Runs the server's start-up in the abstract, and lists the routes that its app ends up with. */
export function extractFrom(workspace: Workspace, entry: string, isTrial = false): Promise<Extraction> {
  const { tree, cache, config } = workspace;
  const settings = new Map(Object.entries(config.settings ?? {}));
  return withModules(workspace, (modules) => {
    const plain = extract({ tree, cache, modules, entry, isTrial, settings });
    // A variable that the source gives no default may have one in the example environment.
    const examples = plain.unresolved.some(isUnknownPath) ? examplePaths(tree, entry) : [];
    if (examples.every(([name]) => settings.has(name))) return plain;
    const filled = extract({ tree, cache, modules, entry, isTrial, settings: new Map([...examples, ...settings]) });
    return filled.routes.length > plain.routes.length && filled.unresolved.length < plain.unresolved.length
      ? filled
      : plain;
  });
}

function extract(input: ExtractionInput): Extraction {
  const { tree, modules, entry } = input;
  const language = languageOf(entry) ?? 'javascript';
  const error = tree.has(entry) ? modules.summary(entry)?.error : undefined;
  if (error)
    throw new UsageError(`${entry}:${error.line} does not parse: ${error.message}`, "mend the server's entry file");

  const frameworks = FRAMEWORKS.filter((framework) => framework.language === language);
  const patterns = [REGISTRATION[language], ...frameworks.flatMap(({ mention }) => mention ?? [])];
  const looksLikeRouting = new TextTest(input, patterns);
  const machine: Machine = new Machine({
    ...surroundings(input, language, looksLikeRouting),
    ...watchers(() => ({ machine, routing })),
  });
  const routing = new Routing(machine);
  const models = frameworks.map((framework) => framework.model(routing, machine));
  for (const model of models) {
    machine.addModels(model.exports);
    machine.addFamilies(model.families ?? []);
  }

  try {
    startServer(machine, routing, models, entry, input.isTrial);
  } catch (failure) {
    if (!(failure instanceof OutOfBudget || failure instanceof RangeError)) throw failure;
    const limit = failure instanceof OutOfBudget ? `takes more than ${LIMITS.steps} steps` : 'nests too deeply';
    machine.report(
      machine.place,
      `following the server's start-up ${limit}; it stopped here, and later routes are missing`,
    );
  }
  looksLikeRouting.save();

  const { app, routes, unresolved, opaqueMounts } = chooseApp(routing.routers);
  return {
    entry,
    ...(app && { framework: app.framework, app: { file: app.site.file, line: app.site.line, started: app.started } }),
    routes,
    unresolved: tidy([...machine.unresolved, ...unresolved]),
    opaqueMounts,
    loadedFiles: [...machine.loader.loadedByName].sort(),
  };
}

function surroundings(
  { tree, modules, entry, settings }: ExtractionInput,
  language: Language,
  looksLikeRouting: TextTest,
): Omit<Environment, keyof Watchers> {
  const folders = foldersAbove(entry);
  const marks = language === 'python' ? ['pyproject.toml', 'setup.py', 'requirements.txt'] : ['package.json'];
  const texts = new Map<string, string | undefined>();
  return {
    tree,
    modules,
    settings,
    dialect: language === 'python' ? python() : javascript(),
    workingDirectory: folders.find((folder) => marks.some((name) => tree.has(inFolder(folder, name)))) ?? '',
    manifests: (names) =>
      folders
        .flatMap((folder) => names.map((name) => inFolder(folder, name)))
        .flatMap((file) => getOrCreate(texts, file, () => readSource(tree, file)) ?? []),
    runsEagerly: (file) => languageOf(file) === language && looksLikeRouting.matches(file),
  };
}

function tidy(unresolved: Unresolved[]): Unresolved[] {
  return uniqueBy(unresolved, ({ file, line }) => `${file}:${line}`).sort(
    (a, b) => compareText(a.file, b.file) || a.line - b.line,
  );
}
