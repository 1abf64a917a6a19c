import * as z from 'zod/mini';
import { parseRoute } from '../routes/route.js';
import { key, repositoryPath } from './fields.js';

const routes = z.array(
  z.string().check(z.refine((text) => parseRoute(text) !== undefined, 'expected a route such as GET /pets/{id}')),
);

const names = z.array(z.string().check(z.regex(/^[A-Za-z_]\w*$/, "expected a variable's name, without the $")));

const verb = z.strictObject({
  flags: key(
    'Its flags, each with a word for every value: "--prompt TEXT". Any other flag is then a mistake. For `api` and `ws`, those beyond the shared grammar.',
    z.array(z.string().check(z.regex(/^--?\w[\w-]*( \S+)*$/, 'expected a flag such as --wait or "--prompt TEXT"'))),
  ),
  drives: key('The routes that it calls.', routes),
});

export const recipeKeys = {
  recipes: key(
    'What recipes use besides the verbs of featuremap.',
    z.strictObject({
      shared: key(
        "A shell script that runs before each family's preconditions. Its variables and functions reach every recipe.",
        repositoryPath,
      ),
      commands: key('Names of the outside harness, besides the one after "Driving it with".', z.array(z.string())),
      verbs: key('Its further verbs, of one or more words: "conversation start".', z.record(z.string(), verb)),
      clients: key(
        'The routes that a client program calls, by words of its command line: "scripts/sync.py".',
        z.record(z.string(), routes),
      ),
      variables: key('Variables that the harness or the user supplies.', names),
      urlVariables: key("Variables that hold the server's address, as FEATUREMAP_URL does.", names),
    }),
  ),
};

export type RecipeConfig = NonNullable<z.infer<typeof recipeKeys.recipes>>;
