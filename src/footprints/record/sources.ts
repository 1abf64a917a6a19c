import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listedIn } from '../../map/sources.js';
import type { CompiledText, ScriptFunction } from '../../recorders/protocol.js';
import { readSource } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import { messageOf } from '../../support/errors.js';
import { pathWithin, realLocation } from '../../support/files.js';
import { fingerprint } from '../../support/hash.js';
import type { Workspace } from '../../workspace/workspace.js';
import { readScript, type Script, type Source } from './compiled.js';
import { NoFootprint } from './no-footprint.js';
import { sightingsIn } from './script-sightings.js';
import type { LoadedSource } from './sightings.js';

/** Leads from the paths that processes name to the repository's files. The families of a run share it. */
export class Sources {
  private readonly paths = new Map<string, string | undefined>();
  private readonly scripts = new Map<string, { script: Script; files: (string | undefined)[] }>();

  constructor(private readonly workspace: Workspace) {}

  /** From the root. Undefined for what lies outside, in a package, or under `impact.ignore`. */
  inRepository(path: string): string | undefined {
    const { root, config } = this.workspace;
    return getOrCreate(this.paths, path, () => {
      const file = pathWithin(root, realLocation(resolve(root, path)));
      if (file === undefined || file.split('/').includes('node_modules')) return undefined;
      return listedIn(config.impact?.ignore)(file) ? undefined : file;
    });
  }

  /** The repository's file at a path. */
  fileAt(path: string): string | undefined {
    const file = this.inRepository(path);
    return file !== undefined && this.workspace.tree.has(file) ? file : undefined;
  }

  /** The files that a script was made from, and where in them its functions lie. */
  ofScript(path: string, compiled: CompiledText | undefined, functions: readonly ScriptFunction[]): LoadedSource[] {
    const name = this.inRepository(path);
    const { script, files } = getOrCreate(this.scripts, fingerprint(path, JSON.stringify(compiled ?? '')), () => {
      const read = traced(path, compiled, name);
      const builtAt = read.isMapped && !compiled ? statSync(path).mtimeMs : Infinity;
      return { script: read, files: read.sources.map((source) => this.fileOf(source, builtAt, name ?? path)) };
    });
    const sightings = files.some((file) => file !== undefined) ? sightingsIn(script, functions) : undefined;
    return files.flatMap((file, index) =>
      file === undefined ? [] : { file, sightings: sightings?.get(index) ?? [], isCompiled: script.isMapped },
    );
  }

  private fileOf({ path, content }: Source, builtAt: number, script: string): string | undefined {
    const { root, tree } = this.workspace;
    const file = this.inRepository(path);
    // Bundlers also name sources that they make up.
    if (file === undefined || !statSync(join(root, file), { throwIfNoEntry: false })?.isFile()) return undefined;
    if (!tree.has(file)) {
      throw new NoFootprint(
        `${file} ran, which git ignores, and no source map leads from it to the repository's files`,
        'build with source maps, such as `"sourceMap": true` or `--sourcemap`; or list it under `impact.ignore`',
      );
    }
    const plain = (text = ''): string => text.replace(/\r\n?/g, '\n').trim();
    // File times are coarse: a source with the same time as its build may have been saved after it.
    const isStale =
      content === undefined
        ? statSync(join(root, file)).mtimeMs >= builtAt
        : plain(content) !== plain(readSource(tree, file));
    if (!isStale) return file;
    throw new NoFootprint(
      `${script} was built from another version of ${file}`,
      'build it again, as `server.build` does',
    );
  }
}

/** A build may lie outside the repository. A script there that cannot be traced is none of its code. */
function traced(path: string, compiled: CompiledText | undefined, name: string | undefined): Script {
  try {
    return readScript(path, compiled);
  } catch (error) {
    if (name === undefined) return { sources: [], stretches: [], isMapped: false };
    throw new NoFootprint(
      `${name} cannot be traced to its source: ${messageOf(error)}`,
      'have the compiler or loader write source maps',
    );
  }
}
