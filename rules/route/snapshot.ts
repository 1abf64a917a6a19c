import { defineRule } from '../../src/lint/rule.js';
import { formatRouteSnapshot, readRouteSnapshot, routeSnapshotFile } from '../../src/project/snapshot.js';
import { formatRoute, routeKey } from '../../src/routes/route.js';
import { project } from '../sample.js';

const MAX_FIXES = 20;

const withSnapshot = (...entries: string[]): Record<string, string> =>
  project({ 'snapshots/routes.json': `{"version": 1, "routes": [\n  ${entries.join(',\n  ')}\n]}` });

export const snapshot = defineRule({
  name: 'route/snapshot',
  summary: '`snapshots/routes.json` exists and differs from the source.',
  description: `The snapshot puts every change to the route table into the diff of the commit that makes it. Without the file, this rule does nothing.

Run \`featuremap snapshot\` or \`featuremap check --fix\`, and commit the file.`,
  examples: [
    {
      title: 'A route was renamed',
      files: withSnapshot('{"route": "GET /animals"}'),
      findings: [
        'snapshots/routes.json:1:1 the snapshot lacks GET /pets',
        'snapshots/routes.json:2:1 the snapshot holds GET /animals, which the server does not serve',
      ],
    },
    {
      title: 'A route is no longer deprecated',
      files: withSnapshot('{"route": "GET /pets", "deprecated": true}'),
      findings: ['snapshots/routes.json:2:1 GET /pets is deprecated in the snapshot, but not in the source'],
    },
    {
      title: 'A merge left its markers',
      files: withSnapshot('<<<<<<< HEAD'),
      findings: ['snapshots/routes.json:1:1 the snapshot is not a valid route table'],
    },
    { title: 'The same routes in another layout', files: withSnapshot('{ "route": "GET /pets" }'), findings: [] },
    { title: 'No snapshot', files: project(), findings: [] },
  ],
  async check({ workspace, loadRoutes, report }) {
    const stored = readRouteSnapshot(workspace);
    if (stored === undefined) return;
    const { routes } = await loadRoutes();
    const file = routeSnapshotFile(workspace);
    const fix = [{ file, text: formatRouteSnapshot(routes) }];
    let reported = 0;
    const differs = (line: number, message: string): void => {
      const help = 'run `featuremap snapshot` and commit the file';
      // The fix is the whole file and findings are cached, so a flood of them does not each carry a copy.
      report({ file, line, message, help, fix: reported++ < MAX_FIXES ? fix : undefined });
    };
    if (stored === 'damaged') return differs(1, 'the snapshot is not a valid route table');

    const left = new Map(stored.map((route) => [routeKey(route), route]));
    for (const route of routes) {
      const [name, entry] = [formatRoute(route), left.get(routeKey(route))];
      left.delete(routeKey(route));
      if (!entry) differs(1, `the snapshot lacks ${name}`);
      for (const flag of ['deprecated', 'conditional'] as const) {
        if (!entry || entry[flag] === route[flag]) continue;
        const [set, unset] = route[flag] ? ['source', 'snapshot'] : ['snapshot', 'source'];
        differs(entry.line, `${name} is ${flag} in the ${set}, but not in the ${unset}`);
      }
    }
    for (const entry of left.values()) {
      differs(entry.line, `the snapshot holds ${formatRoute(entry)}, which the server does not serve`);
    }
  },
});
