import { appendEntry } from '../header-edits.js';
import { defineRule } from '../../src/lint/rule.js';
import { demandsOwners } from '../../src/map/claims.js';
import type { Family } from '../../src/map/model.js';
import { loadMentioners } from '../../src/citations/addresses.js';
import type { RouteOwnership } from '../../src/project/ownership.js';
import { PAGE } from '../../src/routes/kinds.js';
import { formatRoute, parseRoute, routeKey, spellRoute, type Route } from '../../src/routes/route.js';
import { groupBy, unique } from '../../src/support/collections.js';
import { declared, INDEX, notMapped, project } from '../sample.js';

export const unowned = defineRule({
  name: 'route/unowned',
  summary: 'A served route that no family owns and the index does not exclude.',
  description: `Nothing describes or proves the route, and a change to it selects no family for replay. HEAD and OPTIONS need no owner, and a family with no \`Routes:\` line answers for the routes that it mentions. In a prose map it is a warning, and is checked once every family has the line.

Add it to a family's \`Routes:\` line, or list it with a reason under \`## Not mapped\` in the index. \`featuremap check --fix\` adds it when one family has all the other claims on its router.`,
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
  async check({ workspace, loadMap, loadOwnership, report }) {
    const map = await loadMap();
    const tentative = !demandsOwners(map);
    const isWhole = map.families.every(({ declaresRoutes }) => declaresRoutes);
    // With `pages: true`, a prose map has asked to hear of the pages that it leaves out.
    const isChecked = (route: Route): boolean =>
      !tentative || isWhole || (route.method === PAGE && Boolean(workspace.config.pages));
    if (tentative && !workspace.config.pages && !isWhole) return;
    const { routes } = await loadOwnership();
    const mentioning = await loadMentioners(workspace);
    for (const [router, members] of groupBy(
      routes,
      ({ route: { router } }) => router && `${router.file}:${router.line}`,
    )) {
      const owner = router === undefined ? undefined : soleOwner(members);
      for (const { route } of members.filter((member) => member.unowned && isChecked(member.route))) {
        if (mentioning.get(routeKey(route))?.some(({ declaresRoutes }) => !declaresRoutes)) continue;
        const name = formatRoute(route);
        const where = owner ? `the \`Routes:\` line of ${owner.file}` : "a family's `Routes:` line";
        report({
          file: route.file,
          line: route.line,
          tentative,
          message: `no family owns ${name}`,
          help: `add it to ${where}, or to \`## Not mapped\` in the index`,
          fix:
            owner && readsBack(route) ? appendEntry(workspace.tree, owner, owner.routes, spellRoute(route)) : undefined,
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

/** An exclusion among them leaves the choice open. */
function soleOwner(routes: readonly RouteOwnership[]): Family | undefined {
  const claimants = unique(routes.flatMap(({ claims }) => claims.map(({ family }) => family)));
  return claimants.length === 1 ? claimants[0] : undefined;
}
