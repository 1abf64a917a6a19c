import { folderOf } from '../../../repo/paths.js';
import { getOrCreate } from '../../../support/collections.js';
import type { Machine } from '../../evaluate/machine.js';
import type { Module } from '../../evaluate/scope.js';
import type { Pattern } from '../../syntax/summary.js';
import type { GoResolver } from './resolver.js';

const ACTIVE = /\bfunc\s+(init|main)\s*\(|^var _ = [\w.]+\(/m;

const programs = new WeakMap<Machine, Program>();

export function programOf(machine: Machine): Program {
  return getOrCreate(programs, machine, () => new Program(machine));
}

/** The packages that the entry's program is made of. */
class Program {
  private readonly resolver: GoResolver;
  private readonly initialised = new Set<string>();
  private readonly declarers = new Map<string, Module | undefined>();
  /** In the order in which they are initialised: whether a package, or one that it imports, may register routes. */
  private readonly leads = new Map<string, boolean>();
  private readonly visited = new Set<string>();

  constructor(private readonly machine: Machine) {
    this.resolver = machine.environment.resolver as GoResolver;
    if (machine.loader.entry) this.leadsToRouting(folderOf(machine.loader.entry.file));
  }

  leadsToRouting(folder: string): boolean {
    if (this.visited.has(folder)) return this.leads.get(folder) ?? false;
    this.visited.add(folder);
    const imported = this.resolver.packagesImportedBy(folder).map((other) => this.leadsToRouting(other));
    const leads =
      imported.includes(true) || this.filesOf(folder).some((file) => this.machine.environment.runsEagerly(file));
    this.leads.set(folder, leads);
    return leads;
  }

  routingPackages(): string[] {
    return [...this.leads].flatMap(([folder, leads]) => (leads ? folder : []));
  }

  filesOf(folder: string): string[] {
    return this.resolver.filesOfPackage(folder);
  }

  /** Runs those of a package's files that do something when it is initialised, or that may register routes. */
  initialise(folder: string): void {
    if (this.initialised.has(folder)) return;
    this.initialised.add(folder);
    const { loader, environment } = this.machine;
    const isActive = (file: string): boolean =>
      ACTIVE.test(this.resolver.textOf(file)) || environment.runsEagerly(file);
    for (const file of this.filesOf(folder).filter(isActive)) loader.run(loader.file(file));
  }

  /** The file of a package that declares a name. Only those whose text may do so are parsed. */
  declarerOf(folder: string, name: string): Module | undefined {
    this.initialise(folder);
    return getOrCreate(this.declarers, `${folder} ${name}`, () => {
      const pattern = declarationOf(name);
      const declares = (file: string): boolean =>
        (this.machine.environment.summaryOf(file)?.body ?? []).some(
          (statement) => statement.kind === 'declare' && namesIn(statement.target).includes(name),
        );
      const file = this.filesOf(folder).find((other) => pattern.test(this.resolver.textOf(other)) && declares(other));
      return file === undefined ? undefined : this.machine.loader.file(file);
    });
  }
}

/** Matches every declaration of the name, and some other text. */
function declarationOf(name: string): RegExp {
  const [word = '', method] = name.split('.').map((part) => part.replace(/[^\p{L}\p{N}_]/gu, '.'));
  if (method !== undefined) return new RegExp(String.raw`func\s*\([^()]*${word}[^()]*\)\s*${method}\s*\(`);
  const start = String.raw`(?:^[ \t]*|;\s*|\b(?:type|var|const)[\s(]+)(?:\w+,\s*)*`;
  return new RegExp(String.raw`\bfunc\s+${word}\s*[[(]|${start}${word}(?![\w.(:]| :=)`, 'm');
}

export function namesIn(target: Pattern): string[] {
  if (target.kind === 'listPattern') return target.items.flatMap((item) => (item ? namesIn(item.target) : []));
  return target.kind === 'name' ? [target.name] : [];
}
