import { appendEntry } from '../header-edits.js';
import { defineRule } from '../../src/lint/rule.js';
import { sourceCovering } from '../../src/map/sources.js';
import { formatRoute } from '../../src/routes/route.js';
import { uniqueBy } from '../../src/support/collections.js';
import { family, PETS, project, server } from '../sample.js';

const FILES = {
  ...server("import { list } from './list.js';", "app.get('/pets', list);"),
  'src/list.js': 'export function list() {\n  return [];\n}\n',
};

export const sourceIncomplete = defineRule({
  name: 'map/source-incomplete',
  summary: "An owned route's handler lies outside the family's `Source:`.",
  description: `\`Source:\` is where a reader looks for the family's code. Each missing file is reported once for a family.

Add the file, or its folder. \`featuremap check --fix\` adds the file.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'A handler in another file',
      files: project(FILES),
      findings: ['feature-map/F01-pets.md:3:1 the sources of F01 lack src/list.js, which handles a route that it owns'],
    },
    { title: 'Its folder is listed', files: project({ ...FILES, [PETS]: family({ source: '`src/`' }) }), findings: [] },
  ],
  async check({ workspace, loadMap, loadOwnership, report }) {
    if (!(await loadMap()).declaresRoutes) return;
    const outside = (await loadOwnership()).routes.flatMap(({ route, owners: [owner] }) => {
      const { handler } = route;
      // A family with no `Source:` line at all is a matter for map/structure.
      return handler && owner?.headers.source && !sourceCovering(owner, handler.file) ? { route, handler, owner } : [];
    });
    for (const { route, handler, owner } of uniqueBy(
      outside,
      ({ owner, handler }) => `${owner.file}\0${handler.file}`,
    )) {
      report({
        file: owner.file,
        line: 1,
        ...owner.headers.source,
        family: owner.id,
        message: `the sources of ${owner.id} lack ${handler.file}, which handles a route that it owns`,
        related: [{ file: handler.file, line: handler.line, message: `the handler of ${formatRoute(route)}` }],
        help: `add \`${handler.file}\` to \`Source:\``,
        fix: appendEntry(workspace.tree, owner, owner.sources, handler.file),
      });
    }
  },
});
