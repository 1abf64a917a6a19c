import { foldersAbove, inFolder } from '../repo/paths.js';
import { RecordingTree } from '../repo/recording-tree.js';
import { readSource, type Tree } from '../repo/tree.js';
import type { RouteTable, Unresolved } from '../routes/table.js';
import { compareText, getOrCreate, unique, uniqueBy } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { fingerprint } from '../support/hash.js';
import { formatPlace } from '../support/position.js';
import type { Workspace } from '../workspace/workspace.js';
import { LIMITS, OutOfBudget } from './evaluate/effort.js';
import { unknownAfter } from './evaluate/failures.js';
import { Machine, type Environment } from './evaluate/machine.js';
import { examplePaths } from './example-environment.js';
import { chooseApp } from './frameworks/choose-app.js';
import { frameworksOf, languageOfEntry } from './frameworks/index.js';
import { Routing } from './frameworks/routing.js';
import { startServer } from './frameworks/start-up.js';
import { noteUnreachedUses, unreachedRegistrations } from './frameworks/unreached.js';
import { vocabularyOf } from './frameworks/vocabulary.js';
import { watchers, type Watchers } from './frameworks/watchers.js';
import { languageOf } from './languages/index.js';
import type { Language } from './languages/language.js';
import { ImportGraph } from './modules/import-graph.js';
import { Modules } from './modules/modules.js';
import { Summaries, withParsers } from './modules/summaries.js';
import type { TextTest } from './modules/text-test.js';
import { importText, routingText } from './routing-text.js';
import { Insistence, Shortcuts } from './shortcuts.js';
import type { Link } from './syntax/linkage.js';

export interface Extraction extends RouteTable {
  entry: string;
  /** Where the app is made, and whether the program starts it. */
  app?: { file: string; line: number; started: boolean };
}

/** All that an extraction took from a source file. */
export interface FileUse {
  /** The parts of its packed summary that were looked at. */
  opened?: number[];
  /** What its text looked like. */
  isRouting?: boolean;
  /** A fingerprint of what its text seemed to import. */
  imports?: string;
}

export interface TracedExtraction {
  extraction: Extraction;
  /** Leaves out the files that were also read as text. */
  uses: [file: string, use: FileUse][];
}

interface ExtractionInput {
  tree: Tree;
  modules: Modules;
  looksLikeRouting: TextTest;
  /** Absent for a language whose imports cannot be scanned. */
  imports?: ImportGraph;
  insistence: Insistence;
  entry: string;
  /** We are only trying whether this file starts a server. */
  isTrial: boolean;
  settings: Environment['settings'];
}

interface Run {
  extraction: Extraction;
  lacksSetting?: boolean;
  wasCutShort: boolean;
}

const MAX_RUNS = 6;

/** Runs the server's start-up in the abstract, and lists the routes that its app ends up with. */
export async function extractFrom(workspace: Workspace, entry: string, isTrial = false): Promise<TracedExtraction> {
  const { cache, config } = workspace;
  const settings = new Map(Object.entries(config.settings ?? {}));
  const summaries = new Summaries(workspace.tree, cache);
  const language = languageOfEntry(entry);
  const looksLikeRouting = routingText(workspace, language);
  const scanned = importText(workspace, language);
  // Whatever else is read goes through this tree, and then all of its text matters.
  const tree = new RecordingTree(workspace.tree);
  const modules = new Modules(tree, cache, summaries);
  const importsOf = (file: string): Link[] => (languageOf(file) === language ? scanned.of(file) : []);
  const imports = language.scanImports && new ImportGraph(modules.resolver(language), importsOf);
  const input = { tree, modules, looksLikeRouting, imports, insistence: new Insistence(), entry, isTrial, settings };
  const extraction = await withParsers(() => extractWithExamples(input));
  looksLikeRouting.save();
  scanned.save();

  const { opened } = summaries;
  const { answers } = looksLikeRouting;
  const uses = unique([...opened.keys(), ...answers.keys(), ...scanned.answers.keys()])
    .filter((file) => !tree.hasRead(file))
    .map((file): [string, FileUse] => {
      const parts = opened.get(file);
      const links = scanned.answers.get(file);
      return [
        file,
        {
          opened: parts && [...parts],
          isRouting: answers.get(file),
          imports: links && fingerprint(JSON.stringify(links)),
        },
      ];
    });
  return { extraction, uses };
}

/** A variable that the source gives no default may have one in the example environment. */
function extractWithExamples(input: ExtractionInput): Extraction {
  const { tree, entry, settings } = input;
  const { extraction: plain, lacksSetting } = extract(input);
  const examples = lacksSetting ? examplePaths(tree, entry) : [];
  if (examples.every(([name]) => settings.has(name))) return plain;
  const { extraction: filled } = extract({ ...input, settings: new Map([...examples, ...settings]) });
  return filled.routes.length > plain.routes.length && filled.unresolved.length < plain.unresolved.length
    ? filled
    : plain;
}

/** Runs start-up again, with fewer shortcuts, for as long as one of them hid something. */
function extract(input: ExtractionInput): Run {
  let run = runOnce(input);
  for (let runs = 1, insisted = 0; runs < MAX_RUNS && input.insistence.size > insisted; runs++) {
    insisted = input.insistence.size;
    const next = runOnce(input);
    // The earlier run has more routes then, and says what it left out.
    if (next.wasCutShort) break;
    run = next;
  }
  return run;
}

function runOnce(input: ExtractionInput): Run {
  const { tree, modules, entry } = input;
  const language = languageOfEntry(entry);
  const error = tree.has(entry) ? modules.summary(entry)?.error : undefined;
  if (error)
    throw new UsageError(
      `${entry}:${error.line} does not parse: ${error.message}`,
      "mend the server's entry file",
      `${entry} does not parse: ${error.message}`,
    );

  const machine: Machine = new Machine({
    ...surroundings(input, language),
    ...watchers(language, () => ({ machine, routing })),
  });
  const routing = new Routing(machine);
  const models = frameworksOf(language).map((framework) => framework.model(routing, machine));
  for (const model of models) {
    machine.addModels(model.exports);
    machine.addPatterns(model.patterns ?? []);
  }

  const doubts = (): Unresolved[] => [
    ...machine.unresolved,
    ...unreachedRegistrations(machine, vocabularyOf(language)),
  ];
  const reports = withinLimits(machine, () => {
    startServer(machine, routing, models, entry, input.isTrial);
    noteUnreachedUses(machine, routing.routers);
    return routing.routers.length > 0 ? doubts() : machine.unresolved;
  });
  const { app, routes, unresolved, opaqueMounts, lacksSetting } = chooseApp(routing.routers);
  const loadedFiles = [...machine.loader.loadedByName].sort();
  const leftOut =
    routing.routers.length === 0 || machine.effort.isSpent
      ? []
      : withinLimits(machine, () => new Shortcuts(machine, routing, input.imports).check(input.insistence, doubts));
  const listed = new Set(routes.flatMap(({ registrations }) => registrations.map(formatPlace)));
  const stillUnknown = routing.wrongGuesses.filter((place) => !listed.has(formatPlace(place)));
  const extraction = {
    entry,
    ...(app && { framework: app.framework, app: { file: app.site.file, line: app.site.line, started: app.started } }),
    routes,
    unresolved: tidy([...reports, ...stillUnknown, ...unresolved, ...leftOut]),
    opaqueMounts,
    loadedFiles,
  };
  return { extraction, lacksSetting, wasCutShort: machine.effort.isSpent };
}

/** What `work` has to report. Where it does not get to its end, that is said too. */
function withinLimits(machine: Machine, work: () => Unresolved[]): Unresolved[] {
  const reported = machine.unresolved.length;
  try {
    return work();
  } catch (failure) {
    if (!(failure instanceof OutOfBudget)) unknownAfter(failure);
    const how = failure instanceof OutOfBudget ? `takes more than ${LIMITS.steps} steps` : 'failed';
    machine.report(
      machine.place,
      `following the server's start-up ${how}; it stopped here, and later routes are missing`,
    );
    return machine.unresolved.slice(reported);
  }
}

function surroundings(
  { tree, modules, looksLikeRouting, insistence, entry, settings }: ExtractionInput,
  language: Language,
): Omit<Environment, keyof Watchers> {
  const folders = foldersAbove(entry);
  const texts = new Map<string, string | undefined>();
  return {
    tree,
    settings,
    summaryOf: (file) => modules.summary(file),
    resolver: modules.resolver(language),
    semantics: language.semantics,
    workingDirectory:
      folders.find((folder) => language.projectFiles.some((name) => tree.has(inFolder(folder, name)))) ?? '',
    manifests: (names) =>
      folders
        .flatMap((folder) => names.map((name) => inFolder(folder, name)))
        .flatMap((file) => getOrCreate(texts, file, () => readSource(tree, file)) ?? []),
    runsEagerly: (file) =>
      languageOf(file) === language && (looksLikeRouting.matches(file) || insistence.files.has(file)),
    insistsOn: (site) => insistence.follows(site),
  };
}

function tidy(unresolved: Unresolved[]): Unresolved[] {
  return uniqueBy(unresolved, formatPlace).sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}
