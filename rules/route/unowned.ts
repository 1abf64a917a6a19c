import { appendEntry } from '../header-edits.js';
import { defineRule, type Edit } from '../../src/lint/rule.js';
import { demandsOwners } from '../../src/map/claims.js';
import type { Family } from '../../src/map/model.js';
import { loadMentioners } from '../../src/citations/addresses.js';
import type { RouteOwnership } from '../../src/project/ownership.js';
import { PAGE } from '../../src/routes/kinds.js';
import { formatRoute, parseRoute, pathShape, routeKey, spellRoute, type Route } from '../../src/routes/route.js';
import { isBelowAny, type ServedRoute } from '../../src/routes/table.js';
import { getOrCreate, groupBy, unique } from '../../src/support/collections.js';
import { declared, INDEX, notMapped, project } from '../sample.js';

export const unowned = defineRule({
  name: 'route/unowned',
  summary: 'A served route that no family owns and the index does not exclude.',
  description: `Nothing describes or proves the route, and a change to it selects no family for replay. HEAD and OPTIONS need no owner, and a family with no \`Routes:\` line answers for the routes that it mentions. In a prose map it is a warning, and is checked once every family has the line.

Add it to a family's \`Routes:\` line, or list it with a reason under \`## Not mapped\` in the index. \`featuremap check --fix\` adds it, with a sub-feature and a draft recipe, when one family has all the other claims on its router, or on its resource in that router.`,
  examples: [
    {
      title: 'A new route',
      files: project(declared('GET /pets', 'GET /toys')),
      findings: ['featuremap.yaml:3:1 no family owns GET /toys'],
    },
    {
      title: 'An excluded route',
      files: project({
        ...declared('GET /pets', 'GET /metrics'),
        [INDEX]: notMapped('- `GET /metrics`: for operators.'),
      }),
      findings: [],
    },
    { title: 'HEAD and OPTIONS', files: project(declared('GET /pets', 'HEAD /pets', 'OPTIONS /pets')), findings: [] },
  ],
  async check({ workspace, loadMap, loadOwnership, loadCalls, report }) {
    const map = await loadMap();
    const tentative = !demandsOwners(map);
    const isWhole = map.families.every(({ declaresRoutes }) => declaresRoutes);
    // With `pages: true`, a prose map has asked to hear of the pages that it leaves out.
    const isChecked = (route: Route): boolean =>
      !tentative || isWhole || (route.method === PAGE && Boolean(workspace.config.pages));
    if (tentative && !workspace.config.pages && !isWhole) return;
    const { routes } = await loadOwnership();
    const mentioning = await loadMentioners(workspace);
    const ids = new Map<Family, Set<string>>();
    // Without a recipe, the claim would only raise route/undriven.
    const draftFor = async (owner: Family, route: ServedRoute): Promise<Edit[]> => {
      if ((await loadCalls()).some((call) => call.routes.some((other) => routeKey(other) === routeKey(route))))
        return [];
      const { stubEdits, takenIds } = await import('../../src/draft/page/edits.js');
      const served = routes.map((member) => member.route);
      return stubEdits(
        workspace.tree,
        owner,
        route,
        served,
        getOrCreate(ids, owner, () => takenIds(owner)),
      );
    };
    for (const [router, members] of groupBy(
      routes,
      ({ route: { router } }) => router && `${router.file}:${router.line}`,
    )) {
      for (const { route } of members.filter((member) => member.unowned && isChecked(member.route))) {
        if (mentioning.get(routeKey(route))?.some(({ declaresRoutes }) => !declaresRoutes)) continue;
        const owner =
          router === undefined ? undefined : (soleOwner(members) ?? soleOwner(ofSameResource(route, members)));
        const claim =
          owner && readsBack(route) ? appendEntry(workspace.tree, owner, owner.routes, spellRoute(route)) : undefined;
        const name = formatRoute(route);
        const where = owner ? `the \`Routes:\` line of ${owner.file}` : "a family's `Routes:` line";
        report({
          file: route.file,
          line: route.line,
          tentative,
          message: `no family owns ${name}`,
          help: `add it to ${where}, or to \`## Not mapped\` in the index`,
          fix: claim && owner && [...claim, ...(await draftFor(owner, route))],
        });
      }
    }
  },
});

/** A path that a map cannot spell would be added again by every run. */
function readsBack(route: Route): boolean {
  const read = parseRoute(spellRoute(route));
  return read !== undefined && routeKey(read) === routeKey(route);
}

/** The routes at and below the nearest claimed path that leads to this one. `/` leads to all, and says nothing. */
function ofSameResource({ path }: Route, routes: readonly RouteOwnership[]): RouteOwnership[] {
  const placeOf = ({ route }: RouteOwnership): string => pathShape(route.path).replace(/\/$/, '');
  const above = routes
    .filter((member) => member.claims.length > 0)
    .map(placeOf)
    .filter((place) => place !== '' && isBelowAny([place], pathShape(path)));
  const nearest = above.sort((a, b) => b.length - a.length).slice(0, 1);
  return routes.filter((member) => isBelowAny(nearest, placeOf(member)));
}

/** An exclusion among them leaves the choice open. */
function soleOwner(routes: readonly RouteOwnership[]): Family | undefined {
  const claimants = unique(routes.flatMap(({ claims }) => claims.map(({ family }) => family)));
  return claimants.length === 1 ? claimants[0] : undefined;
}
