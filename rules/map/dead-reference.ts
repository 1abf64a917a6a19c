import { findDeadReferences } from '../../src/citations/dead.js';
import { defineRule } from '../../src/lint/rule.js';
import { prose } from '../sample.js';

const FILES = {
  'package.json': '{ "scripts": { "seed:pets": "node scripts/seed.js" } }',
  'scripts/seed.js': '',
  'src/PetList.tsx': '<ul data-testid="pet-list" />;\n',
};

export const deadReference = defineRule({
  name: 'map/dead-reference',
  summary: 'A file, line, script, link or test id that a family cites and the repository lacks.',
  description: `Whoever follows the family would be sent to something that is not there. This needs no server, and works in any language. Build output, ignored files, placeholders and files that a step creates are left alone. See [prose maps](prose-maps.md#what-a-family-cites).

Correct the text, or delete it. If the thing is meant to be gone, say so beside it: "\`old.ts\` was removed".`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'A moved file, and a renamed script and test id',
      files: { ...FILES, ...prose("See `lib/PetList.tsx`. Run `npm run seed:pet`, then `getByTestId('pets-list')`.") },
      findings: [
        'feature-map/pets.md:11:8 pets cites lib/PetList.tsx, which does not exist',
        'feature-map/pets.md:11:39 pets runs the script seed:pet, which no package.json has',
        'feature-map/pets.md:11:69 pets cites the test id pets-list, which the source does not have',
      ],
    },
    {
      title: 'Build output, a placeholder and a file that a step writes',
      files: { ...FILES, ...prose('Run `node dist/cli.js src/<name>.tsx`, and save the list as `src/pets.json`.') },
      findings: [],
    },
  ],
  async check({ workspace, report }) {
    for (const { family, citation, fault, successor, help } of await findDeadReferences(workspace)) {
      report({
        file: family.file,
        ...citation.span,
        family: family.id,
        message: `${family.id} ${fault}`,
        help: successor ? `did you mean ${successor}?` : (help ?? 'correct the text, or delete it'),
      });
    }
  },
});
