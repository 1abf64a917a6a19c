import * as z from 'zod/mini';
import { portVariableOf } from './variables.js';
import { key, numeric } from './fields.js';

const service = z.strictObject({
  start: z.string().check(z.describe('A shell command that listens on 127.0.0.1:$PORT, and stays in the foreground.')),
  ready: key('A shell command, tried until it succeeds. Default: the port accepts a connection.', z.string()),
  readyTimeout: key('Seconds to wait for that. Default: 60.', numeric(z.number().check(z.positive()))),
});

export const services = key(
  'What servers need beside them, such as a database. Each starts once a run. The port of `db` is FEATUREMAP_PORT_DB.',
  z.record(z.string(), service).check(
    z.refine(
      (all) => Object.keys(all).every((name) => /^[A-Za-z][\w-]*$/.test(name)),
      "a service's name is a letter, then letters, digits, - or _",
    ),
    z.refine(
      (all) => new Set(Object.keys(all).map(portVariableOf)).size === Object.keys(all).length,
      'two services would share one FEATUREMAP_PORT_ variable; rename one',
    ),
  ),
);

export type ServiceConfig = z.infer<typeof service>;
