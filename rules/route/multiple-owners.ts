import { defineRule } from '../../src/lint/rule.js';
import { formatRoute } from '../../src/routes/route.js';
import { declared, family, INDEX, notMapped, PETS, project, SHOP } from '../sample.js';

export const multipleOwners = defineRule({
  name: 'route/multiple-owners',
  summary: 'A route that is owned twice, or both owned and excluded.',
  description: `One family answers for each route. Routes that differ only in the names of their parameters are the same route.

Keep one claim. Any family's recipes may still call the route.`,
  examples: [
    {
      title: 'Two families',
      files: project({ [SHOP]: family({ id: 'F02' }) }),
      findings: ['feature-map/F02-shop.md:5:10 GET /pets is owned by F01 and by F02'],
    },
    {
      title: 'Owned and excluded',
      files: project({ [INDEX]: notMapped('- `GET /pets`: later.') }),
      findings: ['feature-map/README.md:9:4 GET /pets is owned by F01 and also excluded'],
    },
    {
      title: 'Two methods of an ALL route',
      files: project({
        ...declared('ALL /pets'),
        [PETS]: family(),
        [SHOP]: family({ id: 'F02', routes: '`POST /pets`' }),
      }),
      findings: [],
    },
  ],
  async check({ loadMap, loadOwnership, report }) {
    if (!(await loadMap()).declaresRoutes) return;
    for (const { route, conflicts } of (await loadOwnership()).routes) {
      for (const { claim, earlier } of conflicts) {
        const [first, second] = [earlier.family?.id, claim.family?.id];
        report({
          file: claim.file,
          ...claim.route.span,
          family: second ?? first,
          tentative: [claim, earlier].some(({ family }) => family?.style === 'prose'),
          message: `${formatRoute(route)} is owned by ${first} and ${second ? `by ${second}` : 'also excluded'}`,
          related: [{ file: earlier.file, ...earlier.route.span, message: `${first} claims it here` }],
          help: 'delete one of the two entries',
        });
      }
    }
  },
});
