import { defineRule } from '../../src/lint/rule.js';
import { project, server } from '../sample.js';

export const unresolved = defineRule({
  name: 'route/unresolved',
  summary: 'A registration whose path or router cannot be worked out.',
  description: `featuremap reads the source and runs none of it, so it cannot know a path that comes from a database, or a router that a package builds. The route table may then lack routes. While it may, a claim or a call that matches nothing is a warning and not an error.

Make the path a constant, give the setting that it depends on under \`settings:\`, or declare the routes under \`routes:\` in the config.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'A path that is known only at run time',
      files: project(server("import { pick } from 'some-database';", 'app.get(pick(), () => []);')),
      findings: ['src/pets.js:4:1 the path or method is not known: it comes from some-database.pick()'],
    },
    { title: 'A constant path', files: project(server("app.get('/pets', () => []);")), findings: [] },
  ],
  async check({ loadRoutes, report }) {
    for (const { file, line, message } of (await loadRoutes()).unresolved) {
      const help = message.includes('does not parse')
        ? 'mend its syntax'
        : 'make it a constant, or set `settings:` or `routes:` in the config; until then routes may be missed';
      report({ file, line, message, help });
    }
  },
});
