import { loadAddresses, mayNamePages } from '../../src/citations/addresses.js';
import { findDeadAddresses } from '../../src/citations/dead-addresses.js';
import { defineRule } from '../../src/lint/rule.js';
import { unservedMentions } from './unserved-mentions.js';
import { loadCitations } from '../../src/map/load.js';
import type { Family } from '../../src/map/model.js';
import { sourceCovering } from '../../src/map/sources.js';
import { PAGE } from '../../src/routes/kinds.js';
import { UNKNOWN_PART } from '../../src/routes/match.js';
import { formatRoute, pathShape, routeKey, type Route } from '../../src/routes/route.js';
import type { ServedRoute } from '../../src/routes/table.js';
import { groupBy } from '../../src/support/collections.js';
import { nearest } from '../../src/support/suggest.js';
import { declared, family, INDEX, notMapped, PETS, project, prose } from '../sample.js';

const SERVED = declared('GET /api/pets/{id}', 'WS /api/feed');

export const stale = defineRule({
  name: 'route/stale',
  summary: 'An owned, excluded or mentioned route that is not served.',
  description: `The route was renamed or removed, or the map has a typo. It is a warning while some registration is unresolved, since the route may be among those.

In a prose family, or one with no \`Routes:\` line, the routes that its text mentions are checked too, each once. A mention may leave out the server's prefix, and a catch-all or static files at \`/\` do not vouch for it. Unless a served route is spelt nearly the same, it is a warning: it may be a page, or belong to another server.

A [page](pages.md) that a family opens and the front end lacks is a warning too, with or without a server.

Correct the entry, or delete it.`,
  examples: [
    {
      title: 'A typo',
      files: project({ [PETS]: family({ routes: '`GET /pets`, `GET /pet`' }) }),
      findings: ['feature-map/F01-pets.md:5:23 F01 owns GET /pet, which the server does not serve'],
    },
    {
      title: 'An old exclusion',
      files: project({ [INDEX]: notMapped('- `GET /metrics`: for operators.') }),
      findings: ['feature-map/README.md:9:4 the index excludes GET /metrics, which the server does not serve'],
    },
    {
      title: 'Another name for a parameter',
      files: project({ ...declared('GET /pets/{petId}'), [PETS]: family({ routes: '`GET /pets/{id}`' }) }),
      findings: [],
    },
    {
      title: 'Prose, twice',
      files: { ...SERVED, ...prose('`GET /api/pet/:id`, then `GET /api/pet/:id`') },
      findings: ['feature-map/pets.md:11:4 pets mentions GET /api/pet/{…}, which the server does not serve'],
    },
    {
      title: 'Prose with an example, a shortened path and a socket',
      files: { ...SERVED, ...prose('`GET /api/pets/7`, `GET /pets/:id` and `GET /api/feed`') },
      findings: [],
    },
  ],
  async check({ workspace, loadMap, loadRoutes, loadOwnership, report }) {
    // These need no server, so they come before the table, which may not be there.
    for (const { family, citation, successor } of await findDeadAddresses(workspace)) {
      report({
        file: family.file,
        ...citation.span,
        family: family.id,
        tentative: true,
        message: `${family.id} mentions ${citation.text.replaceAll(UNKNOWN_PART, '{…}')}, which is no page or route`,
        help: suggest(successor) ?? 'correct the text, or say in it that the page was removed',
      });
    }
    const addresses = mayNamePages(await loadCitations(workspace)) ? await loadAddresses(workspace) : undefined;
    const isFrontEnds = (route: Route): boolean =>
      route.method !== PAGE && addresses?.match(route).some(({ page }) => page) === true;
    const [map, table, ownership] = [await loadMap(), await loadRoutes(), await loadOwnership()];
    const incomplete = table.unresolved.length > 0;
    // A renamed route has no owner yet, so those are the likelier match.
    const unowned = ownership.routes.filter((entry) => entry.unowned).map(({ route }) => route);
    const similarUnowned = similarAmong(unowned);
    const similarServed = similarAmong(table.routes);

    for (const { file, route, family } of ownership.stale) {
      if (isFrontEnds(route)) continue;
      // An owned route with another method is the removed one's neighbour, and no correction of it.
      const respelt = similarServed(route);
      const meant =
        similarUnowned(route) ??
        (family && onlySuccessor(route, family, unowned)) ??
        (respelt?.method === route.method ? respelt : undefined);
      report({
        file,
        ...route.span,
        family: family?.id,
        tentative: incomplete || (family?.style === 'prose' && !meant),
        message: `${family ? `${family.id} owns` : 'the index excludes'} ${unserved(route)}`,
        help: suggest(meant) ?? `correct the entry, or delete it${family ? ' and mark its sub-features retired' : ''}`,
      });
    }
    for (const { id, file, mentions } of addresses?.hasServer ? map.families : []) {
      const requests = mentions.filter((mention) => mention.method !== PAGE && !isFrontEnds(mention));
      for (const mention of unservedMentions(requests, table)) {
        const meant = similarUnowned(mention) ?? similarServed(mention);
        report({
          file,
          ...mention.span,
          family: id,
          tentative: incomplete || !meant || mention.hedged,
          message: `${id} mentions ${unserved(mention)}`,
          help: suggest(meant) ?? 'correct the text, or say in it that the route was removed',
        });
      }
    }
  },
});

function unserved({ method, path }: Route): string {
  const name = method === UNKNOWN_PART ? path : formatRoute({ method, path });
  return `${name.replaceAll(UNKNOWN_PART, '{…}')}, which the server does not serve`;
}

function suggest(route: ServedRoute | undefined): string | undefined {
  return route && `did you mean ${formatRoute(route)} (${route.file}:${route.line})?`;
}

/** The one unowned route with that method in the family's source. */
function onlySuccessor({ method }: Route, family: Family, unowned: readonly ServedRoute[]): ServedRoute | undefined {
  const [first, second] = unowned.filter((route) => route.method === method && sourceCovering(family, route.file));
  return second ? undefined : first;
}

function similarAmong(served: readonly ServedRoute[]): (route: Route) => ServedRoute | undefined {
  const byKey = new Map(served.map((other) => [routeKey(other), other]));
  const byPath = groupBy(served, ({ path }) => pathShape(path));
  return (route) => {
    const path = route.path.replaceAll(UNKNOWN_PART, '{}');
    const key = routeKey({ ...route, path });
    const samePath = byPath.get(pathShape(path))?.find(({ method }) => method !== route.method);
    return byKey.get(nearest(key, byKey.keys(), Math.max(2, Math.floor(key.length / 6))) ?? '') ?? samePath;
  };
}
