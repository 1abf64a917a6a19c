import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readFootprints } from '../../src/footprints/store.js';
import { findAffected, type ImpactOptions } from '../../src/impact/affected.js';
import { requireBase } from '../../src/workspace/base.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { family, project } from '../replay/support.js';
import { PROJECT_ROOT, type Files } from '../support/repository.js';

/** A family that owns `GET path`, and whose one recipe runs `code`, or else calls that route. */
export function owning(id: string, path: string, code = `featuremap api GET ${path}`) {
  return family(id, [{ id: 'works', code }], { header: `Routes: \`GET ${path}\`` });
}

export function starting(start: string, more: { server?: object; [key: string]: unknown } = {}) {
  return { 'featuremap.yaml': JSON.stringify({ ...more, server: { start, ready: '/health', ...more.server } }) };
}

/** A repository with this project's packages, in which footprints are recorded and then asked. */
export function recordable(files: Files) {
  const repo = project({ '.gitignore': 'node_modules\ndist\n__pycache__\n', ...files });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(repo.root, 'node_modules'));
  const open = () => openWorkspace({ cwd: repo.root });
  const edit = (file: string, from: string, to: string) => {
    expect(repo.read(file)).toContain(from);
    repo.write({ [file]: repo.read(file).replace(from, to) });
  };
  const affected = async (options?: ImpactOptions, revision = 'HEAD') => {
    const workspace = await open();
    return findAffected(workspace, await requireBase(workspace, { revision }), options);
  };
  return {
    ...repo,
    open,
    edit,
    affected,
    /** Expects every recipe to pass, and every family to get a footprint. */
    async record(options: object = {}) {
      const run = await repo.replay({ record: true, ...options });
      expect([run.errors, run.results.flatMap(({ failure }) => failure ?? []), run.recording?.missing]).toEqual([
        [],
        [],
        [],
      ]);
      return run;
    },
    /** The ids that the edits select, and after `|` those that they clear. The edits are then undone. */
    async after(...edits: [file: string, from: string, to: string][]) {
      for (const one of edits) edit(...one);
      const { families, cleared } = await affected();
      repo.git('checkout', '--', '.');
      repo.git('clean', '-fdq');
      return [...families.map(({ id }) => id).sort(), '|', ...cleared.map(({ id }) => id)].join(' ');
    },
    /** By family, the functions of a file that ran. */
    async ran(file: string) {
      const { footprints } = readFootprints(await open());
      const names = ([id, { ran }]) => [id, ran.flatMap((mark) => (mark.file === file && mark.code.name) || []).sort()];
      return Object.fromEntries([...footprints].map(names));
    },
  };
}
