import { findDrift } from '../../src/project/drift.js';
import { defineRule } from '../../src/lint/rule.js';
import { formatRoute } from '../../src/routes/route.js';
import { documented } from './sample.js';

export const undocumentedRoute = defineRule({
  name: 'contract/undocumented-route',
  summary: 'A served route that the OpenAPI document lacks.',
  description: `Clients that are generated from the document cannot reach the route, and \`diff\` cannot see its contract change. The rule runs where the config names a document under \`openapi\`. A trailing slash counts.

Sockets, \`HEAD\` and \`OPTIONS\`, routes that the source hides from the document, the framework's own routes and the route of the document itself need no operation.

Generate the document again, add the operation, or hide the route.`,
  examples: [
    {
      title: 'A trailing slash',
      files: documented(['GET /pets', 'GET /pets/'], '/pets: { get: {} }'),
      findings: ['featuremap.yaml:4:1 GET /pets/ is served, but is not in openapi.yaml'],
    },
    {
      title: 'Routes that need no operation, and another name for a parameter',
      files: documented(['GET /pets/{id}', 'WS /feed', 'GET /openapi.yaml'], '/pets/{petId}: { get: {} }'),
      findings: [],
    },
  ],
  async check({ workspace, report }) {
    if (workspace.config.openapi === undefined) return;
    for (const { route, twin } of (await findDrift(workspace, workspace.config.openapi)).undocumented) {
      report({
        file: route.file,
        line: route.line,
        message: `${formatRoute(route)} is served, but is not in ${workspace.config.openapi}`,
        help: twin
          ? `the document has ${formatRoute(twin)}, which differs by a trailing slash`
          : 'generate the document again, add the operation, or hide the route from it',
        related: twin && [{ file: twin.file, line: twin.line, message: `${formatRoute(twin)} is here` }],
      });
    }
  },
});
