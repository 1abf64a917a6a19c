import * as z from 'zod/mini';
import { key, numeric, repositoryPath } from './fields.js';
import { serverKeys } from './server-keys.js';

const variableName = z.string().check(z.regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable'));
const seconds = numeric(z.number().check(z.positive(), z.maximum(86_400)));
const count = numeric(z.int().check(z.positive()));

export const replayKeys = {
  ...serverKeys,
  harness: key(
    "The project's own harness, which `run` then uses in place of `server`.",
    z.strictObject({
      launch: z
        .string()
        .check(
          z.describe('A shell command that starts a server and prints the name of its run. Gets `Launch:` flags.'),
        ),
      health: key('A shell command that succeeds once the server is up.', z.string()),
      stop: z.string().check(z.describe('A shell command that ends the run.')),
      runVariable: variableName.check(z.describe('The variable that names the run for recipes, `health` and `stop`.')),
      runField: key("Where `launch` prints JSON: the field that holds the run's name.", z.string()),
      path: key('Folders to put on PATH.', z.array(repositoryPath)),
      timeout: key('Seconds for each of `launch`, `health` and `stop`. Default: 120.', seconds),
    }),
  ),
  needs: key(
    'What each word of a `Needs:` line asks for. Default: a program or an environment variable of that name.',
    z.record(
      z.string(),
      z.strictObject({
        env: key('Variables that must be set.', z.array(variableName)),
        check: key('A shell command that must succeed.', z.string()),
      }),
    ),
  ),
  run: key(
    'Defaults of `featuremap run`.',
    z.strictObject({
      timeout: key('Seconds for a recipe with no `Timeout:` line. Default: 900.', seconds),
      jobs: key('Families at a time. Default: 1.', count),
      keep: key('How many runs keep their evidence, besides those with a standing result. Default: 50.', count),
      validate: key('Fail a recipe when a response contradicts the OpenAPI document.', z.boolean()),
      record: key("Keep each family's footprint, which narrows what `affected` selects. Default: false.", z.boolean()),
      setup: key('A shell command that prepares the temporary checkout of `--against`.', z.string()),
    }),
  ),
};
