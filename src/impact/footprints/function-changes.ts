import { codeChange, isTopLevel, namesIn, type CodeChange, type CodeVersion } from '../../footprints/code-change.js';
import { shellOf, type SourceFunction } from '../../footprints/functions.js';
import { readSource, type Tree } from '../../repo/tree.js';
import type { RouteTable } from '../../routes/table.js';
import { encloses } from '../../source/symbols/model.js';
import type { Lines } from '../../source/syntax/summary.js';
import { findAll, flatten } from '../../source/syntax/walk.js';
import type { Workspace } from '../../workspace/workspace.js';

/** A changed piece of a source file, in the earlier or the later version. */
export interface ChangedLines extends Lines {
  side: 'before' | 'after';
}

/** What a replay must have run for a changed piece to matter to it. */
export interface Confinement {
  /** By name. */
  changed: string[];
  /** The piece's other functions, where they use a name that may lead elsewhere now. */
  rebound: string[];
}

/** What happened to the functions of the files that footprints have seen loaded. */
export class FunctionChanges {
  /** The names whose imports, exports or aliases are not what they were. */
  private readonly relinked: Set<string>;

  private constructor(
    private readonly trees: Record<ChangedLines['side'], Tree>,
    readonly files: ReadonlyMap<string, CodeChange | undefined>,
    private readonly loaded: readonly string[],
  ) {
    const gone = [...files.values()].flatMap((change) => {
      const kept = change?.after.links();
      return [...(change?.before.links() ?? [])].flatMap(([link, names]) => (kept?.has(link) ? [] : names));
    });
    this.relinked = new Set(gone);
  }

  /** `loaded` are all the files that footprints have seen loaded, and `paths` the changed ones. */
  static async of(
    base: Workspace,
    head: Workspace,
    paths: readonly string[],
    loaded: Set<string>,
    isNewCode: (path: string) => boolean,
  ): Promise<FunctionChanges> {
    const files = new Map<string, CodeChange | undefined>();
    for (const path of paths)
      if (loaded.has(path) || isNewCode(path)) files.set(path, await codeChange(base, head, path));
    return new FunctionChanges({ before: base.tree, after: head.tree }, files, [...loaded]);
  }

  /**
   * Where a piece differs only in the bodies of functions, or is a function that only changed code can call: which
   * functions. Undefined where it is a constant, a schema, a registration or an override, which no footprint judges.
   */
  confinementOf(file: string, lines: ChangedLines): Confinement | undefined {
    const change = this.files.get(file);
    if (!change) return undefined;
    const otherSide = lines.side === 'before' ? 'after' : 'before';
    const [own, other] = [change[lines.side], change[otherSide]];
    const within = (one: SourceFunction): boolean => !isTopLevel(one) && encloses(lines, one);
    const changed = own.differingFrom(other).filter(within);
    const parts = own.partsWithin(lines);
    const shells = parts.map(shellOf);
    if (changed.length === 0 || parts.length === 0) return undefined;

    const isInPlace = shells.every((shell) => own.countOf(shell) === other.countOf(shell));
    if (!isInPlace && !(parts.length === 1 && this.isUnheardOf(own, parts[0], this.trees[otherSide]))) return undefined;
    const usesRelinked = (part: unknown): boolean => namesIn(part).some((name) => this.relinked.has(name));
    if (isInPlace && shells.some((shell) => usesRelinked(withoutSignatures(shell)))) return undefined;
    const names = (functions: readonly SourceFunction[]): string[] => functions.map(({ name }) => name);
    return { changed: names(changed), rebound: usesRelinked(parts) ? names(own.functions.filter(within)) : [] };
  }

  /**
   * Whether a part declares a plain function whose name no loaded code has in the other version, and that this version
   * calls. A method of a class with a base may override a package's.
   */
  private isUnheardOf(version: CodeVersion, part: unknown, elsewhere: Tree): boolean {
    const { body } = version.summary;
    const declared = flatten(body).flatMap((node) =>
      node.kind === 'declare' && node.target.kind === 'name' ? { node, name: node.target.name, value: node.value } : [],
    );
    const methods = findAll(body, 'class')
      .filter(({ bases }) => bases.length === 0)
      .flatMap(({ members }) => members.flatMap((node) => (node.kind === 'method' ? { ...node, node } : [])));
    const found = [...declared, ...methods].find(({ node }) => node === part);
    if (found?.value?.kind !== 'function' || found.value.decorators) return false;
    const { name, value } = found;
    if (findAll(value.parameters, 'call').length > 0) return false;
    const isCalled = [...this.files.values()].some((change) =>
      findAll([change?.before.summary, change?.after.summary], 'call').some(
        ({ callee }) => 'name' in callee && callee.name === name,
      ),
    );
    const word = new RegExp(`(?<![\\w$])${name.replace(/\W/g, '\\$&')}(?![\\w$])`);
    return isCalled && !this.loaded.some((file) => word.test(readSource(elsewhere, file) ?? ''));
  }
}

/** A shell less the names that its parameters bind, which lead nowhere else. */
function withoutSignatures(shell: string): unknown {
  return JSON.parse(shell, (key, value: unknown) => (key === 'target' ? undefined : value));
}

/** Whether a function registers routes or hooks. The static analysis tells its parts apart, and a footprint cannot. */
export function registersRoutes(file: string, code: SourceFunction, { routes }: RouteTable): boolean {
  return routes.some(({ registrations, scope, mounts }) =>
    [...registrations, ...scope, ...mounts.map((mount) => ({ ...mount, endLine: mount.line }))].some(
      (site) => site.file === file && encloses(code, site) && !encloses(site, code) && !startsAtDecorator(site, code),
    ),
  );
}

/** The range of a decorated handler may leave out the decorators above the one that registers it. */
function startsAtDecorator(site: Lines, code: SourceFunction): boolean {
  return site.endLine === code.endLine && site.line <= code.bodyLine;
}
