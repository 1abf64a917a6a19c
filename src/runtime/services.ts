// What all servers of a run share: the build, and services such as a database.
import { mkdirSync } from 'node:fs';
import type { ServiceConfig } from '../config/service-keys.js';
import { portVariableOf } from '../config/variables.js';
import type { EnvironmentError } from '../support/errors.js';
import { Background } from './background.js';
import { recipeEnvironment, type UserSetting } from './environment.js';
import { acceptsConnections, freePort } from './ports.js';
import { awaitReady, onFreePort } from './readiness.js';
import { saveRun, type Run } from './run.js';
import { runStep, STRICT_BASH } from './steps.js';

const CHECK_SECONDS = 30;

/** Builds, then starts each service in its turn. A service may be something that the build makes. */
export async function provide(run: Run, services: Record<string, ServiceConfig>, setting: UserSetting): Promise<void> {
  await runStep(run, 'build', setting);
  for (const [name, config] of Object.entries(services)) {
    const service = new Background(run, 'service', name);
    await onFreePort(service, async () => startService(service, config, await freePort(), setting));
  }
}

async function startService(
  service: Background,
  { start, ready, readyTimeout }: ServiceConfig,
  port: number,
  { signal, variables }: UserSetting,
): Promise<void> {
  const { run, name } = service;
  signal?.throwIfAborted();
  run.servicePorts = { ...run.servicePorts, [portVariableOf(name)]: String(port) };
  saveRun(run);
  const own = { PORT: String(port), FEATUREMAP_STATE: service.file('state') };
  mkdirSync(own.FEATUREMAP_STATE, { recursive: true });
  const options = { cwd: run.root, env: { ...recipeEnvironment(run, { ...process.env, ...variables }), ...own } };

  async function whyNotReady(): Promise<string | undefined> {
    if (ready === undefined) return (await acceptsConnections(port)) ? undefined : `nothing listens on port ${port}`;
    const check = new Background(run, 'client', `ready-${name}`);
    try {
      const seconds = Math.min(readyTimeout ?? CHECK_SECONDS, CHECK_SECONDS);
      const exitCode = await check.runToExit([...STRICT_BASH, ready], options, seconds, signal);
      if (exitCode === 0) return undefined;
      const said = check.tail();
      return `\`ready\` ${exitCode === null ? 'timed out' : `exited with ${exitCode}`}${said && ` (${said})`}`;
    } finally {
      await check.end();
      check.forget();
    }
  }

  const child = await service.start([...STRICT_BASH, start], options);
  const names = { subject: `the service ${name}`, key: `services.${name}` };
  await awaitReady(service, child, { ...names, port, readyTimeout, whyNotReady, signal });
}

/** The failure of a service that has ended by itself, if one has. */
export function endedService(run: Run): EnvironmentError | undefined {
  const ended = Background.all(run).find(({ kind, running }) => kind === 'service' && !running);
  return ended?.failure(
    `the service ${ended.name} has ended`,
    `\`services.${ended.name}.start\` must stay in the foreground`,
  );
}
