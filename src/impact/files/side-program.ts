import type { RouteTable } from '../../routes/table.js';
import type { ServerFile } from '../graph/files.js';
import { SymbolGraph } from '../graph/graph.js';
import { Reach } from '../graph/reach.js';
import type { Sym } from '../graph/symbols.js';
import type { Use } from './uses.js';

/** Code that runs without being imported by the server: a worker, a preload, a script, modules loaded by name. */
export class SideProgram {
  /** Its seeds and all that they import, short of the server's own entry and routers. */
  readonly files = new Map<string, ServerFile>();
  private reached?: (symbol: Sym) => boolean;

  constructor(
    readonly seeds: readonly string[],
    readonly uses: Use[],
  ) {}

  /** Whether it may run a symbol of the server. Every file of its own may run whole. */
  runs(symbol: Sym, server: SymbolGraph): boolean {
    if (!this.files.has(symbol.file.path)) return false;
    return (this.reached ??= this.findReach(server))(symbol);
  }

  private findReach(server: SymbolGraph): (symbol: Sym) => boolean {
    const table: RouteTable = { ...server.table, entry: undefined, routes: [], loadedFiles: [] };
    const graph = new SymbolGraph(table, [...this.files.values()]);
    const roots = [...graph.files.values()]
      .filter(({ path }) => this.seeds.includes(path) || !server.files.has(path))
      .flatMap(({ symbols }) => symbols);
    const reach = new Reach(graph, roots);
    return ({ file, unit }) =>
      graph.files.get(file.path)?.symbols.some((twin) => twin.unit === unit && reach.has(twin)) ?? false;
  }
}
