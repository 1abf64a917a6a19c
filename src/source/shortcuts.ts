// Evaluation puts off what does not look like routing. This checks afterwards that none of it mattered: whatever
// could get at a router is run after all, and if it does anything to one, start-up is run again with it in its turn.
import { readSource } from '../repo/tree.js';
import type { CodeRange, Unresolved } from '../routes/table.js';
import { getOrCreate } from '../support/collections.js';
import { formatPlace } from '../support/position.js';
import { DeepSearch } from './evaluate/deep-search.js';
import type { Machine } from './evaluate/machine.js';
import { holdsHost } from './evaluate/reach.js';
import type { Module } from './evaluate/scope.js';
import { ABSENT, Table, tick, type Change, type Period, type Value } from './evaluate/values.js';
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
    for (const file of this.withLoaders([...changers, ...tried.filter(({ file }) => doubted.has(file))]))
      insistence.files.add(file);

    return [
      ...calls.map(({ site: { file, line } }) => ({
        file,
        line,
        message: 'this call adds routes, and was not followed',
      })),
      ...changers.filter(({ ran }) => this.wasTried(ran)).flatMap((module) => this.unreachedImportsOf(module)),
    ];
  }

  private ranInTurn({ isRouting, ran }: Module): boolean {
    return isRouting && !this.wasTried(ran);
  }

  /** A file runs in its turn only if those that load it do. */
  private withLoaders(modules: readonly Module[]): string[] {
    const { loader } = this.machine;
    if (modules.length > 0) this.graph?.add(loader.started.map(({ file }) => file));
    const isInTurn = (file: string): boolean => this.ranInTurn(loader.file(file));
    const files = modules.map(({ file }) => file);
    return [...upstreamOf(files, this.graph?.loaders ?? new Map(), isInTurn)].filter((file) => !isInTurn(file));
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
    if (holders.length > 0 || hasGlobal) graph?.add(started.map(({ file }) => file));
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
    for (const file of files) machine.loader.run(machine.loader.file(file));
    for (const { result } of calls) machine.force(result);
    return files.length + calls.length > 0;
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
