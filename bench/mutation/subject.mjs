// A private copy of a mapped repository, in which mutants are applied, selected for and replayed.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, stringify } from 'yaml';
import { findAffected, loadMap, openWorkspace, replay, workspaceAtRevision } from '../../dist/index.js';
import { applied, digest } from './mutants.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const RECIPE_SECONDS = 60;
const INSTALLED = /(^|\/)(node_modules|\.?venv)\/?$/;
const EXAMPLE = ['example', 'feature-map', 'featuremap.yaml', 'package.json', '.gitignore', 'snapshots'];
// A server that has its packages in one file starts in half the time, and each replay starts a dozen.
const EXAMPLE_BUILD = `node_modules/.bin/esbuild example/src/main.ts --outfile=example/dist/main.js --bundle \
  --platform=node --format=esm --sourcemap --sources-content=false --log-level=error --external:@fastify/swagger \
  "--banner:js=import{createRequire as r}from'node:module';const require=r(import.meta.url);"`;

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });

export class Subject {
  /** Without a repository, the example. Installed packages are linked, and all else is copied. */
  static async copy(repository, jobs) {
    const from = resolve(repository ?? ROOT);
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'featuremap-mutation-')));
    process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
    const filter = (source, target) => {
      if (!INSTALLED.test(source)) return !/\/(\.git|\.featuremap|__pycache__)$/.test(source);
      mkdirSync(dirname(target), { recursive: true });
      symlinkSync(realpathSync(source), target);
      return false;
    };
    for (const path of repository === undefined ? [...EXAMPLE, 'node_modules'] : ['.'])
      cpSync(join(from, path), join(folder, path), { recursive: true, verbatimSymlinks: true, filter });
    if (repository === undefined) {
      const config = parse(readFileSync(join(folder, 'featuremap.yaml'), 'utf8'));
      config.server.build = EXAMPLE_BUILD;
      writeFileSync(join(folder, 'featuremap.yaml'), stringify(config));
    }
    git(folder, 'init', '--quiet');
    writeFileSync(join(folder, '.git/info/exclude'), 'node_modules\n.venv\nvenv\n__pycache__\n');
    git(folder, 'add', '--all');
    git(folder, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '--quiet', '--message=Start');
    return new Subject(folder, jobs);
  }

  constructor(folder, jobs) {
    this.folder = folder;
    this.jobs = jobs;
    /** Equal for the same files, so that stored outcomes can be used again. */
    this.identity = digest(git(folder, 'rev-parse', 'HEAD^{tree}'));
  }

  /** Replays the map unchanged. Gives the families that have recipes to run, and the source files that they load. */
  async record() {
    const workspace = await this.open();
    const run = await replay(workspace, { record: true, jobs: this.jobs });
    const faults = [...failuresOf(run), ...run.errors, ...run.recording.missing];
    if (faults.length > 0) throw new Error(`the map does not replay and record: ${JSON.stringify(faults, null, 2)}`);

    const stored = JSON.parse(this.read(workspace.config.impact?.footprints ?? '.featuremap/footprints.json'));
    const recipes = JSON.stringify((await loadMap(workspace)).families);
    // What a recipe names is a client, and no part of the server.
    const files = stored.files.filter(([file, , marks]) => marks[0] !== '' && !recipes.includes(` ${file}`));
    return {
      families: run.recording.recorded,
      sources: Object.fromEntries(files.map(([file]) => [file, this.read(file)])),
    };
  }

  /** Those of `families` that each method selects. */
  select(mutant, families) {
    return this.with([mutant], async (workspace) => {
      const base = { workspace: await workspaceAtRevision(workspace, 'HEAD') };
      const selected = async (footprints) =>
        (await findAffected(workspace, base, { footprints })).families
          .map(({ id }) => id)
          .filter((id) => families.includes(id))
          .sort();
      return { references: await selected(false), footprints: await selected(true) };
    });
  }

  /** Which of `families` fail with all of `mutants` applied, and whether any of their servers starts. */
  replay(mutants, families) {
    return this.with(mutants, async (workspace) => {
      const options = { selectors: families, record: false, timeout: RECIPE_SECONDS, jobs: this.jobs };
      const run = await replay(workspace, options).catch((error) => {
        // The build failed.
        if (error.exitCode === 3) return { results: [], errors: [] };
        throw error;
      });
      const ran = new Set(run.results.filter(({ status }) => VERDICTS.includes(status)).map(({ family }) => family));
      const failed = new Set(failuresOf(run).map(({ family }) => family));
      return { failing: families.filter((id) => failed.has(id) || !ran.has(id)), starts: ran.size > 0 };
    });
  }

  async with(mutants, work) {
    const originals = new Map(mutants.map(({ file }) => [file, this.read(file)]));
    const write = (file, text) => writeFileSync(join(this.folder, file), text);
    for (const [file, text] of originals)
      write(
        file,
        applied(
          text,
          mutants.filter((mutant) => mutant.file === file),
        ),
      );
    for (const file of originals.keys()) dropCompiled(join(this.folder, file));
    try {
      return await work(await this.open());
    } finally {
      for (const [file, text] of originals) write(file, text);
      for (const file of originals.keys()) dropCompiled(join(this.folder, file));
    }
  }

  open() {
    return openWorkspace({ cwd: this.folder });
  }

  read(file) {
    return readFileSync(join(this.folder, file), 'utf8');
  }
}

const VERDICTS = ['pass', 'fail', 'xfail', 'xpass'];

function failuresOf({ results }) {
  return results.filter(({ status }) => status === 'fail' || status === 'xpass');
}

/** Python trusts compiled code whose source has the same size and the same second. */
function dropCompiled(file) {
  if (file.endsWith('.py')) rmSync(join(dirname(file), '__pycache__'), { recursive: true, force: true });
}
