import { defineRule } from '../../src/lint/rule.js';
import type { Family } from '../../src/map/model.js';
import { loadCalls } from '../../src/project/calls.js';
import { nearestRoute } from '../../src/recipes/near-route.js';
import { shown } from '../../src/recipes/shell/values.js';
import { formatRoute } from '../../src/routes/route.js';
import { inPets, running } from '../recipe-sample.js';

export const unknownRoute = defineRule({
  name: 'recipe/unknown-route',
  summary: 'A call to a route that is not served, unless it expects only 404, 405 or a redirect.',
  description: `The recipe would fail, or pass for the wrong reason. Paths are followed through variables, loops, functions and traps, and a part that is not known matches like a parameter.

Correct the call, or add \`--expect 404\` if it is wrong on purpose. It is only a warning while some route registrations are unresolved, or where an unknown part could spell a served path.`,
  examples: [
    {
      title: 'A path in a variable',
      files: running('BASE=/pet', 'featuremap api GET "$BASE"'),
      findings: inPets('20:22 the recipe calls GET /pet, which the server does not serve'),
    },
    {
      title: 'One pass of a loop',
      files: running('for M in GET PUT; do curl -f -X "$M" "$FEATUREMAP_URL/pets"; done'),
      findings: inPets('19:40 the recipe calls PUT /pets, which the server does not serve'),
    },
    { title: 'Wrong on purpose', files: running('featuremap api PUT /pets --expect 404,405'), findings: [] },
  ],
  async check({ workspace, loadRoutes, report }) {
    let sharer: Family | undefined;
    for (const { family, recipe, call, stray, possible } of await loadCalls(workspace)) {
      if (!stray && !possible) continue;
      // Every family makes the shared script's calls, and the first speaks for all.
      if (call.shared && family !== (sharer ??= family)) continue;
      const { routes, unresolved } = await loadRoutes();

      const meant = possible ?? nearestRoute(call, routes);
      const caller = call.described
        ? 'the config says that this calls'
        : recipe
          ? 'the recipe calls'
          : 'the preconditions call';
      const otherwise = call.described
        ? `correct it under \`recipes\` in ${workspace.configFile}`
        : 'see `featuremap routes`, or expect 404 if it is wrong on purpose';
      const verdict = possible ? 'and no route has a parameter there' : 'which the server does not serve';
      report({
        file: family.file,
        ...(call.shared ?? call.span),
        family: family.id,
        message: `${caller} ${shown(formatRoute(call))}, ${verdict}`,
        help: meant
          ? `did you mean ${formatRoute(meant)} (${meant.file}:${meant.line})?${possible ? ' Spell it out, so that it counts as driven' : ''}`
          : otherwise,
        tentative: unresolved.length > 0 || possible !== undefined || recipe?.blocked !== undefined,
      });
    }
  },
});
