import { findDrift } from '../../src/project/drift.js';
import { defineRule } from '../../src/lint/rule.js';
import { formatRoute } from '../../src/routes/route.js';
import { documented } from './sample.js';

export const unservedOperation = defineRule({
  name: 'contract/unserved-operation',
  summary: 'An operation of the OpenAPI document that is not served.',
  description: `The document promises what the server does not do. The rule runs where the config names a document under \`openapi\`. A trailing slash counts. It is a warning while some registration is unresolved, since the route may be among those.

Operations below a mounted app or a catch-all route count as served, unless that is at the root.

Generate the document again, or remove the operation.`,
  examples: [
    {
      title: 'A route that went',
      files: documented(['GET /pets'], '/pets:\n  get: {}\n  delete: {}'),
      findings: ['openapi.yaml:5:1 DELETE /pets is in the document, but is not served'],
    },
    {
      title: 'HEAD beside GET, and a catch-all',
      files: documented(
        ['GET /pets', 'ALL /files/{name:path}'],
        '/pets: { get: {}, head: {} }\n/files/{name}: { put: {} }',
      ),
      findings: [],
    },
  ],
  async check({ workspace, loadRoutes, report }) {
    if (workspace.config.openapi === undefined) return;
    const tentative = (await loadRoutes()).unresolved.length > 0;
    for (const { operation, twin } of (await findDrift(workspace, workspace.config.openapi)).unserved) {
      report({
        file: operation.file,
        line: operation.line,
        message: `${formatRoute(operation)} is in the document, but is not served`,
        help: twin
          ? `the server has ${formatRoute(twin)}, which differs by a trailing slash`
          : 'generate the document again, or remove the operation',
        related: twin && [{ file: twin.file, line: twin.line, message: `${formatRoute(twin)} is here` }],
        tentative,
      });
    }
  },
});
