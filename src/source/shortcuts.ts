// Evaluation puts off what does not look like routing. This checks afterwards that none of it mattered: whatever
// could get at a router is run after all, and if it does anything to one, start-up is run again with it in its turn.
import { readSource } from '../repo/tree.js';
import type { CodeRange, Unresolved } from '../routes/table.js';
import { getOrCreate, unique } from '../support/collections.js';
import { formatPlace } from '../support/position.js';
import { DeepSearch } from './evaluate/deep-search.js';
import type { Machine } from './evaluate/machine.js';
import { holdsHost } from './evaluate/reach.js';
import type { Module } from './evaluate/scope.js';
import { ABSENT, Table, tick, type Change, type Period, type Value } from './evaluate/values.js';
import { frameworkNamed } from './frameworks/index.js';
import type { Routing } from './frameworks/routing.js';
import { upstreamOf, type Import, type ImportGraph } from './modules/import-graph.js';
import { linksOf } from './syntax/linkage.js';
import { walk } from './syntax/walk.js';

/** What a run must follow in its turn, however it looks. */
export class Insistence {
  readonly files = new Set<string>();
  readonly sites = new Set<string>();

  get size(): number {
    return this.files.size + this.sites.size;
  }

  follows(site: CodeRange): boolean {
    return this.sites.size > 0 && this.sites.has(formatPlace(site));
  }
}

/** The check of one finished run. It changes the run's routers, so their table is taken first. */
export class Shortcuts {
  private readonly start = tick();
  private readonly registries: Set<Value>;
  /** The files that were tried because they can get at a router. */
  private readonly takers = new Set<string>();
  private readonly words = new Map<string, Set<string>>();

  constructor(
    private readonly machine: Machine,
    private readonly routing: Routing,
    private readonly graph: ImportGraph | undefined,
  ) {
    this.registries = machine.registries.steering;
  }

  /** Adds what mattered to `insistence`, and gives what to report if no further run follows it. */
  check(insistence: Insistence, findDoubts: () => Unresolved[]): Unresolved[] {
    const { machine } = this;
    const routers = [...this.routing.routers];
    while (this.tryMore());
    const changes = [
      ...routers.flatMap(({ born, steps }) => steps.map(({ at }): Change => ({ born, at }))),
      ...machine.registries.additionsTo(this.registries),
    ];

    const calls = machine.skippedCalls.filter(({ at, result: { ran } }) => {
      if (!changedOlder(changes, ran)) return false;
      return this.wasTried(ran) || changes.some((change) => at < change.at && change.at < (ran?.from ?? 0));
    });
    for (const { site } of calls) insistence.sites.add(formatPlace(site));

    const late = machine.loader.started.filter((module) => !this.ranInTurn(module));
    const tried = late.filter(({ ran }) => this.wasTried(ran));
    const doubted = new Set(tried.length > 0 ? findDoubts().map(({ file }) => file) : []);
    const changers = late.filter(({ ran }) => changedOlder(changes, ran));
    const takers = tried.filter(({ file }) => doubted.has(file) && this.takers.has(file));
    for (const file of [...changers, ...takers].flatMap((module) => this.withLoaders(module, insistence)))
      insistence.files.add(file);

    return [
      ...changers
        .filter(({ file, ran }) => this.wasTried(ran) && this.isImportedAtTopLevel(file))
        .map(({ file }) => ({ file, line: 1, message: 'this file adds routes, and was not followed' })),
      ...calls.map(({ site: { file, line } }) => ({
        file,
        line,
        message: 'this call adds routes, and was not followed',
      })),
      ...tried
        .filter((module) => changers.includes(module) || this.madeRoutes(module))
        .flatMap((module) => this.unreachedImportsOf(module)),
    ];
  }

  private isImportedAtTopLevel(file: string): boolean {
    return [...(this.graph?.importers.get(file) ?? [])].some((importer) => {
      const links = this.machine.environment.summaryOf(importer)?.body.flatMap(linksOf) ?? [];
      return this.graph?.resolve(importer, links).some((found) => found.file === file);
    });
  }

  private madeRoutes({ file }: Module): boolean {
    return this.routing.routers.some(
      ({ site, isApp, steps }) => site.file === file && !isApp && steps.some(({ kind }) => kind === 'route'),
    );
  }

  private ranInTurn({ isRouting, ran }: Module): boolean {
    return isRouting && !this.wasTried(ran);
  }

  /** A file runs in its turn only if one that loads it does. The nearest way is tried first, and then all of them. */
  private withLoaders({ file }: Module, insistence: Insistence): string[] {
    const { graph, machine } = this;
    if (!graph) return [file];
    graph.add(machine.loader.started.map((module) => module.file));
    const isInTurn = (other: string): boolean => this.ranInTurn(machine.loader.file(other));
    const way = insistence.files.has(file)
      ? upstreamOf([file], graph.loaders, isInTurn)
      : graph.nearestWay(file, isInTurn);
    return [...way].filter((other) => !isInTurn(other));
  }

  /** Whether it ran only for this check. */
  private wasTried(period: Period | undefined): boolean {
    return period !== undefined && period.from > this.start;
  }

  /** Runs the files and calls that can get at a router. False when there are none left. */
  private tryMore(): boolean {
    const { machine, graph } = this;
    const { started } = machine.loader;
    const isWanted = (value: Value): boolean =>
      this.registries.has(value) || (value instanceof Table && value.host !== undefined);
    // Code gets at a router that nobody hands it only by importing, in some steps, a module that holds one.
    const byValue = new DeepSearch(machine, isWanted, () => false);
    const holders = started.filter((module) => byValue.findsIn(module)).map(({ file }) => file);
    const globals = machine.external('globals.globalThis');
    const hasGlobal = byValue.finds([globals]);
    const ambient = unique(this.routing.routers.map(({ framework }) => framework)).flatMap(
      (name) => frameworkNamed(name)?.ambient ?? [],
    );
    if (holders.length > 0 || hasGlobal || ambient.length > 0) graph?.add(started.map(({ file }) => file));
    const near = upstreamOf(holders, graph?.importers ?? new Map());
    const search = new DeepSearch(machine, isWanted, ({ file }) => hasGlobal || near.has(file));

    const isUnread = (file: string): boolean => !machine.loader.file(file).started;
    const canUse = (file: string, value: Value): boolean =>
      search.finds([value]) && (holdsHost(machine, value, 1) || search.findsByName(value, this.wordsOf(file)));
    const takesRouter = ({ importer, file, member }: Import): boolean => {
      if (!near.has(file) || !isUnread(importer) || isUnread(file)) return false;
      const module = machine.loader.file(file);
      const value = member === undefined ? ABSENT : machine.loader.lookUp(module, member);
      return canUse(importer, value === ABSENT ? module : value);
    };
    const files = [
      ...ambient.flatMap((name) => this.usersOf(name)).filter(isUnread),
      ...(graph?.imports ?? []).filter(takesRouter).map(({ importer }) => importer),
      ...(hasGlobal ? (graph?.files ?? []) : []).filter(
        (file) => isUnread(file) && search.findsByName(globals, this.wordsOf(file)),
      ),
    ];
    const calls = machine.skippedCalls.filter(
      ({ given: [callee, ...rest], result }) =>
        result.state === 'waiting' &&
        (search.finds(rest) || (search.finds([callee]) && search.findsByName(callee, new Set(rest)))),
    );
    // A router may also be made by a file that only a request's handler loads.
    const routing = (graph?.files ?? []).filter((file) => isUnread(file) && machine.environment.runsEagerly(file));
    for (const file of files) this.takers.add(file);
    for (const file of [...files, ...routing]) machine.loader.run(machine.loader.file(file));
    for (const { result } of calls) machine.force(result);
    return files.length + calls.length > 0;
  }

  /** The files that may use a package's export. */
  private usersOf(name: string): string[] {
    const dot = name.lastIndexOf('.');
    const ofWhole = this.graph?.usersOf.get(`${name.slice(0, dot)}.*`) ?? [];
    return [
      ...(this.graph?.usersOf.get(name) ?? []),
      ...ofWhole.filter((file) => this.wordsOf(file).has(name.slice(dot + 1))),
    ];
  }

  private wordsOf(file: string): Set<string> {
    return getOrCreate(
      this.words,
      file,
      () => new Set(readSource(this.machine.environment.tree, file)?.match(/[\p{L}\p{N}_$]+/gu)),
    );
  }

  /** Where a function that was never called would load the module, itself or through others. */
  private unreachedImportsOf({ file: target }: Module): Unresolved[] {
    const { loader } = this.machine;
    const hasRun = (file: string): boolean => loader.file(file).started && !this.wasTried(loader.file(file).ran);
    const ways = upstreamOf([target], this.graph?.loaders ?? new Map(), hasRun);
    const found: Unresolved[] = [];
    for (const file of [...ways].filter(hasRun)) {
      for (const [block, scope] of loader.file(file).unreached) {
        walk(scope && block.body, (node) => {
          const paths = this.graph?.resolve(file, linksOf(node)) ?? [];
          if (paths.some((path) => ways.has(path.file) && !hasRun(path.file)))
            found.push({
              file,
              line: node.line as number,
              message: `start-up was not seen to reach this import, which adds the routes of ${target}`,
            });
        });
      }
    }
    return found;
  }
}

/** Whether, in that time, something was added to a router or a registry that was there before. */
function changedOlder(changes: readonly Change[], period: Period | undefined): boolean {
  return (
    period !== undefined && changes.some(({ born, at }) => born < period.from && period.from < at && at < period.to)
  );
}
