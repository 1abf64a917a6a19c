import { defineRule } from '../../src/lint/rule.js';
import { formatRoute } from '../../src/routes/route.js';
import { INDEX, notMapped, project } from '../sample.js';

export const exclusionReason = defineRule({
  name: 'route/exclusion-reason',
  summary: 'An exclusion with no reason.',
  description: `A route under \`## Not mapped\` is a decision not to prove it. Without the reason, nobody can tell later whether the decision still holds.

End the bullet with a colon and the reason.`,
  examples: [
    {
      title: 'A bare route',
      files: project({ [INDEX]: notMapped('- `GET /metrics`') }),
      findings: ['feature-map/README.md:9:4 GET /metrics is excluded with no reason'],
    },
    {
      title: 'Two routes that share a reason',
      files: project({ [INDEX]: notMapped('- `GET /metrics`,\n  `GET /debug`: for operators only.') }),
      findings: [],
    },
  ],
  async check({ loadMap, report }) {
    const { index } = await loadMap();
    if (!index) return;
    for (const { routes, reason } of index.exclusions) {
      const [first] = routes;
      if (!first || reason) continue;
      report({
        file: index.file,
        ...first.span,
        message: `${routes.map(formatRoute).join(', ')} ${routes.length === 1 ? 'is' : 'are'} excluded with no reason`,
        help: 'end the bullet with `: why it is not mapped`',
      });
    }
  },
});
