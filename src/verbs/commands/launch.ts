import { join } from 'node:path';
import { Background } from '../../runtime/background.js';
import { releaseFolder } from '../../runtime/claims.js';
import { createRun, resultsFolder, type NewRunOptions } from '../../runtime/create.js';
import { forgetCurrent, makeCurrent } from '../../runtime/current.js';
import { requireProcessGroups } from '../../runtime/groups.js';
import { probe } from '../../runtime/health.js';
import { removeRun } from '../../runtime/lifecycle.js';
import { reclaim } from '../../runtime/reclaim.js';
import type { Run } from '../../runtime/run.js';
import { provide } from '../../runtime/services.js';
import { launchServer, startCommandOf } from '../../runtime/start.js';
import { EnvironmentError, UsageError } from '../../support/errors.js';
import type { VerbCall } from '../call.js';
import { interruptible } from '../interruption.js';
import type { VerbOutcome } from '../outcome.js';
import { describeRun } from './server.js';

type RunSetting = Pick<NewRunOptions, 'root' | 'config' | 'evidence' | 'backing'>;

export function launch(call: VerbCall): Promise<VerbOutcome> {
  requireProcessGroups();
  const options = { env: Object.fromEntries(call.pairs('env')), noAuth: call.has('no-auth') };
  return openRun(call, options, async (run, signal, { config, backing }) => {
    const setting = { signal, variables: call.surroundings.env };
    startCommandOf(run);
    if (!backing) await provide(run, config.services ?? {}, setting);
    await launchServer(run, setting);
  });
}

export function attach(call: VerbCall): Promise<VerbOutcome> {
  const url = (call.text('url') ?? '').replace(/\/+$/, '');
  if (!URL.canParse(url)) throw new UsageError(`${url} is not an address`);
  const variable = call.text('key-env');
  const key = variable === undefined ? '' : call.surroundings.env[variable]?.trim();
  if (key === undefined || (variable !== undefined && key === '')) {
    throw new UsageError('the variable that --key-env names is not set', 'export it, and pass its name without a $');
  }
  return openRun(call, { attach: { url, key } }, async (run, signal) => {
    const trouble = await probe(run, signal);
    if (trouble) throw new EnvironmentError(`${url} is not ready: ${trouble}`, 'start the server, or check --url');
  });
}

/** Makes a run and brings it up, or leaves nothing of it. */
async function openRun(
  call: VerbCall,
  own: Partial<NewRunOptions>,
  bringUp: (run: Run, signal: AbortSignal, setting: RunSetting) => Promise<void>,
): Promise<VerbOutcome> {
  const current = call.findRun();
  const parent = call.has('new') || call.namedRun !== undefined ? current : undefined;
  const setting = await settingOf(call, parent);
  if (current && !parent) await replace(current);
  if (!parent) await reclaim(setting.root);

  return interruptible(async (signal) => {
    const run = createRun({ ...setting, ...own, parent, variables: call.surroundings.env });
    try {
      await bringUp(run, signal, setting);
      if (!parent) makeCurrent(run);
      releaseFolder(run.dir);
    } catch (error) {
      const troubles = await removeRun(run, { variables: call.surroundings.env });
      if (error instanceof Error) error.message = [error.message, ...troubles].join('\nthen ');
      throw error;
    }
    call.knownRun = run;
    return { result: describeRun(run) };
  });
}

async function settingOf(call: VerbCall, parent?: Run): Promise<RunSetting> {
  if (parent && !call.has('config')) {
    const { root, server, identities, secretNames, evidence } = parent;
    return { root, config: { server, identities, secrets: secretNames }, evidence, backing: parent };
  }
  const { openWorkspace } = await import('../../workspace/workspace.js');
  const { root, config } = await openWorkspace({ cwd: call.surroundings.cwd, config: call.text('config') });
  const stamp = new Date().toISOString().replace(/[-:.Z]/g, '');
  return { root, config, evidence: parent?.evidence ?? join(resultsFolder(root), 'manual', stamp) };
}

/** Clears away an earlier run, unless something of it still works. */
async function replace(current: Run): Promise<void> {
  if (current.attached ? Background.all(current).some(({ running }) => running) : Background.server(current).running) {
    throw new UsageError(
      `a run is already active here, at ${current.url}`,
      'end it with `featuremap stop`, or add a further server with --new',
    );
  }
  await removeRun(current);
  forgetCurrent(current);
}
