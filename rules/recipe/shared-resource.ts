import { defineRule } from '../../src/lint/rule.js';
import { checkScripts } from './scripts.js';
import { inPets, running } from '../recipe-sample.js';

const HELP = {
  port: 'ask for port 0, or use the address that the harness gives',
  path: 'write below "$FEATUREMAP_TMP", or a folder from `mktemp -d`',
};

export const sharedResource = defineRule({
  name: 'recipe/shared-resource',
  summary: 'A fixed port or a shared path that couples parallel replays.',
  description: `Families replay side by side, and several checkouts may share a machine. Two that listen on one port, or write one file under \`/tmp\`, fail each other at random.

A port or path that is only data, as in an \`Origin\` header or a request's body, is not reported.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'A file and a port',
      files: running('featuremap api GET /pets > /tmp/pets.json', 'python3 -m http.server 8123 &'),
      findings: inPets(
        '19:30 the path /tmp/pets.json is shared by every replay on the machine',
        '20:26 the port 8123 is shared by every replay on the machine',
      ),
    },
    {
      title: 'A private folder, and a port as data',
      files: running(`featuremap api GET /pets --header 'Origin: http://localhost:3000' > "$FEATUREMAP_TMP/pets"`),
      findings: [],
    },
  ],
  check: (context) =>
    checkScripts(context, ({ script }) =>
      script.sharedResources?.map(({ kind, name, span }) => ({
        span,
        message: `the ${kind} ${name} is shared by every replay on the machine`,
        help: HELP[kind],
      })),
    ),
});
