import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setupFiles } from '../../impact/footprints/setup.js';
import { contentOf, replayHash } from '../../impact/footprints/truth.js';
import type { Family } from '../../map/model.js';
import type { Note } from '../../recorders/protocol.js';
import type { RouteTable } from '../../routes/table.js';
import { languageOf } from '../../source/languages/index.js';
import { groupBy, unique } from '../../support/collections.js';
import type { Workspace } from '../../workspace/workspace.js';
import { functionsOf } from '../functions.js';
import type { Footprint, Mark } from '../model.js';
import { NoFootprint } from './no-footprint.js';
import { usageOf } from './notes.js';
import { locateSightings, type LoadedSource } from './sightings.js';
import { Sources } from './sources.js';

/** Makes footprints from the logs of one run. */
export class FootprintMaker {
  private readonly sources: Sources;

  constructor(
    private readonly workspace: Workspace,
    private readonly table: RouteTable | undefined,
    private readonly startedAt: number,
  ) {
    this.sources = new Sources(workspace);
  }

  /** `logs` are those of all the family's threads. Throws `NoFootprint`. */
  async make(family: Family, logs: readonly Note[][]): Promise<Footprint> {
    const usages = logs.map((notes) => usageOf(notes, this.sources));
    const loaded = usages.flatMap((usage) => usage.loaded);
    const code = groupBy(
      loaded.filter(({ file }) => languageOf(file)),
      ({ file }) => file,
    );
    this.requireServerAmong(code);

    // A bundle's data files and compiled templates have no functions of ours, and count as read.
    const read = unique([...usages.flatMap((usage) => usage.read), ...loaded.map(({ file }) => file)]);
    const setup = setupFiles(this.workspace, family, read);
    const footprint: Footprint = {
      replay: replayHash(this.workspace.config, family),
      ran: [],
      unsure: [],
      read: this.marks(read.filter((file) => !code.has(file) && !setup.includes(file))),
      setup: this.marks(setup.filter((file) => !code.has(file))),
    };
    for (const [file, loads] of code) await this.addCode(footprint, file, loads);
    return footprint;
  }

  private async addCode(footprint: Footprint, file: string, loads: readonly LoadedSource[]): Promise<void> {
    const { root, tree } = this.workspace;
    if ((statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > this.startedAt)
      throw new NoFootprint(
        `${file} was written during the replay`,
        'replay again; list generated code under `impact.ignore`',
      );
    const functions = await functionsOf(this.workspace, file);
    // Where we see no functions, any change to the file counts.
    if (!functions) return void footprint.read.push(...this.marks([file]));
    const located = loads.map((load) => locateSightings(functions, load));
    const content = tree.hash(file) ?? '';
    for (const [index, { name, hash }] of functions.entries()) {
      const kind = (['ran', 'unsure'] as const).find((each) => located.some((one) => one[each].has(index)));
      if (kind) footprint[kind].push({ file, content, code: { name, hash } });
    }
  }

  /** A footprint that holds only a harness or a client would clear the family of every change to the server. */
  private requireServerAmong(code: ReadonlyMap<string, unknown>): void {
    const routeFiles = this.table?.framework ? this.table.routes.map(({ file }) => file) : [];
    if (routeFiles.length > 0 ? routeFiles.some((file) => code.has(file)) : code.size > 0) return;
    throw new NoFootprint(
      "no recorded process ran the server's source",
      'only Node and Python are recorded: pass NODE_OPTIONS, PYTHONPATH and FEATUREMAP_RECORDING on to the server, ' +
        'and run it from this checkout or from a build with source maps',
    );
  }

  private marks(files: readonly string[]): Mark[] {
    return files.flatMap((file) => {
      const content = contentOf(this.workspace.tree, file);
      return content === undefined ? [] : { file, content };
    });
  }
}
