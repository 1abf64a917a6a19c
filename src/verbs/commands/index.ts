import type { Verb } from '../outcome.js';

const server = () => import('./server.js');
const socket = () => import('./ws.js');
const programs = () => import('./programs.js');
const stub = () => import('./stub.js');

/** By the names in definitions.ts. Each loads on demand. */
const LOADERS: Record<string, () => Promise<Verb>> = {
  api: async () => (await import('./api.js')).api,
  launch: async () => (await import('./launch.js')).launch,
  attach: async () => (await import('./launch.js')).attach,
  doctor: async () => (await server()).doctor,
  restart: async () => (await server()).restart,
  stop: async () => (await server()).stop,
  port: async () => (await server()).sparePort,
  logs: async () => (await server()).logs,
  'ws listen': async () => (await socket()).listen,
  'ws start': async () => (await socket()).startCapture,
  'ws read': async () => (await socket()).readCapture,
  'ws send': async () => (await socket()).sendFrame,
  'ws stop': async () => (await socket()).stopCapture,
  assert: async () => (await import('./assert.js')).assert,
  exec: async () => (await programs()).exec,
  'helper start': async () => (await programs()).startHelper,
  'helper read': async () => (await programs()).readHelper,
  'helper stop': async () => (await programs()).stopHelper,
  'stub start': async () => (await stub()).startStub,
  'stub script': async () => (await stub()).scriptStub,
  'stub read': async () => (await stub()).readStub,
  'stub stop': async () => (await stub()).stopStub,
};

export function loadVerb(name: string): Promise<Verb> {
  return LOADERS[name]?.() ?? Promise.reject(new Error(`the verb ${name} is defined but has no code`));
}
