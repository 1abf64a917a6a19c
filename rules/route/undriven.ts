import { defineRule } from '../../src/lint/rule.js';
import { demandsOwners } from '../../src/map/claims.js';
import { loadScripts } from '../../src/recipes/load.js';
import { possibleRoute } from '../../src/recipes/near-route.js';
import { PAGE } from '../../src/routes/kinds.js';
import { formatRoute, needsOwner, routeKey } from '../../src/routes/route.js';
import { groupBy } from '../../src/support/collections.js';
import { family, PETS, project, recipe } from '../sample.js';

const CALL = 'featuremap api GET /pets';
const driving = (marker: string, ...commands: string[]): Record<string, string> =>
  project({ [PETS]: family({ driving: recipe(`List (\`F01.list\`)${marker}.`, ...commands) }) });

export const undriven = defineRule({
  name: 'route/undriven',
  summary: 'An owned route that no recipe calls.',
  description: `No replay would notice if the route broke. Only a parsed call counts, in the preconditions or a recipe of any family, known bugs included. Prose and comments do not.

It is a warning when only a blocked recipe calls the route, or when the owner's recipes make calls that cannot be read: a client program, a verb that the config does not describe, or a path that is known only at run time.

Call the route in a recipe, or move it to \`## Not mapped\` with a reason.`,
  examples: [
    {
      title: 'Called in a comment only',
      files: driving('', `# ${CALL}`, 'true'),
      findings: ['feature-map/F01-pets.md:5:10 no recipe calls GET /pets'],
    },
    {
      title: 'A blocked recipe',
      files: driving(', blocked: no data', CALL),
      findings: ['feature-map/F01-pets.md:5:10 only a blocked recipe calls GET /pets'],
    },
    {
      title: 'A client program',
      files: driving('', 'node list-pets.js'),
      findings: ['feature-map/F01-pets.md:5:10 no recipe calls GET /pets'],
    },
    { title: 'A known bug', files: driving(', known bug', `${CALL}  # bug`), findings: [] },
  ],
  async check({ workspace, loadMap, loadOwnership, loadCalls, report }) {
    const map = await loadMap();
    if (!demandsOwners(map)) return;
    const calls = await loadCalls();
    const reaches = calls.flatMap(({ routes, recipe }) => routes.map((route) => ({ route, blocked: recipe?.blocked })));
    const callsTo = groupBy(reaches, ({ route }) => routeKey(route));
    const unmatched = calls.filter(({ routes, recipe }) => routes.length === 0 && !recipe?.blocked);
    const runnable = (await loadScripts(workspace, map)).filter(({ recipe }) => !recipe?.blocked);
    const scriptsOf = groupBy(runnable, ({ family }) => family);

    for (const { route, claims } of (await loadOwnership()).routes) {
      const [claim, made = []] = [claims[0], callsTo.get(routeKey(route))];
      if (claim?.family?.style !== 'executable' || !needsOwner(route) || made.some(({ blocked }) => !blocked)) continue;
      // A recipe opens a page with the user's own browser, which we cannot follow.
      if (claim.route.method === PAGE) continue;
      const scripts = scriptsOf.get(claim.family)?.map(({ script }) => script) ?? [];
      const unread =
        unmatched.find(({ family, call }) => family === claim.family && possibleRoute(call, [route]))?.call ??
        scripts.flatMap(({ opaqueCalls }) => opaqueCalls)[0];
      const name = formatRoute(route);
      report({
        file: claim.file,
        ...claim.route.span,
        family: claim.family.id,
        tentative: made.length > 0 || unread !== undefined,
        message: made.length > 0 ? `only a blocked recipe calls ${name}` : `no recipe calls ${name}`,
        related:
          unread && made.length === 0
            ? [{ file: claim.file, ...unread.span, message: 'this may call it, unseen' }]
            : [],
        help:
          made.length > 0
            ? 'finish the recipe, and drop its `blocked` marker'
            : 'call it in a recipe, or move it to `## Not mapped` in the index',
      });
    }
  },
});
