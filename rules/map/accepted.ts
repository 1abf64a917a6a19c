import { defineRule } from '../../src/lint/rule.js';
import { declared, project } from '../sample.js';

const ENTRY = '{"rule":"route/unowned","file":"featuremap.yaml","message":"no family owns GET /toys"}';
const ACCEPTED = { 'snapshots/accepted.json': `{"version": 1, "findings": [\n  ${ENTRY}\n]}` };

export const accepted = defineRule({
  name: 'map/accepted',
  summary: 'An entry of `snapshots/accepted.json` that matches no finding.',
  description: `The finding has been mended. As long as its entry stays, it could come back unnoticed. An entry of a rule that did not run is left alone.

Delete the entry. \`featuremap check --accept\` does so too, but also accepts whatever is new.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'The route is gone',
      files: project(ACCEPTED),
      findings: ['snapshots/accepted.json:2:1 an accepted route/unowned finding is gone: no family owns GET /toys'],
    },
    { title: 'Still found', files: project({ ...ACCEPTED, ...declared('GET /pets', 'GET /toys') }), findings: [] },
  ],
  check() {
    // The engine reports it, once every other rule has run: see src/lint/accepted.ts.
  },
});
