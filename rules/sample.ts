// The small project that the examples of the route and map rules vary.

export const PETS = 'feature-map/F01-pets.md';
export const SHOP = 'feature-map/F02-shop.md';
export const INDEX = 'feature-map/README.md';

interface FamilyParts {
  id?: string;
  source?: string;
  routes?: string;
  subFeatures?: string;
  driving?: string;
}

export function recipe(label: string, ...commands: string[]): string {
  return [`- **${label}**`, '  ```sh', ...commands.map((command) => `  ${command}`), '  ```'].join('\n');
}

/** `Source:` is on line 3, `Routes:` on line 5, and the sub-features start on line 9. */
export function family({
  id = 'F01',
  source = '`src/pets.js`',
  routes = '`GET /pets`',
  subFeatures = `- \`${id}.list\`: pets are listed.`,
  driving = recipe(`List (\`${id}.list\`).`, 'featuremap api GET /pets'),
}: FamilyParts = {}): string {
  return `${[
    '# Pets',
    `Source: ${source}`,
    `Routes: ${routes}`,
    '## Sub-features',
    subFeatures,
    '## How to get to it (agent POV)',
    '- REST.',
    '## Driving it with featuremap',
    driving,
    '## Gotchas',
    '- None.',
  ].join('\n\n')}\n`;
}

/** The table's rows start on line 5. */
export function index(rows = '| F01 | [Pets](F01-pets.md) | 1 |', rest = ''): string {
  return `# Feature map\n\n| ID | Family | Sub-features |\n|---|---|---|\n${rows}\n${rest && `\n${rest}\n`}`;
}

export function notMapped(bullets: string): string {
  return index(undefined, `## Not mapped\n\n${bullets}`);
}

export function declared(...routes: string[]): Record<string, string> {
  return { 'featuremap.yaml': `routes:\n${routes.map((route) => `  - ${route}\n`).join('')}` };
}

/** A Fastify server whose statements start on line 3 of src/pets.js. */
export function server(...statements: string[]): Record<string, string> {
  const lines = ["import Fastify from 'fastify';", 'const app = Fastify();', ...statements, 'app.listen({ port: 0 });'];
  return { 'featuremap.yaml': 'entry: src/pets.js\n', 'src/pets.js': `${lines.join('\n')}\n` };
}

/** A project with no finding, but for what `files` change. */
export function project(files: Record<string, string> = {}): Record<string, string> {
  return { ...declared('GET /pets'), 'src/pets.js': '', [INDEX]: index(), [PETS]: family(), ...files };
}

/** A prose map whose one family says `text` on line 11. */
export function prose(text: string): Record<string, string> {
  const sections = ['## Sub-features', '- `pet-add` adds one.', '## How to get to it (user POV)', `- ${text}`];
  const rest = ['## Driving it with curl', '- **Add.** Run it.', '## Gotchas', '- None.'];
  return {
    [INDEX]: '# Map\n\n## Features\n\n- [Pets](./pets.md)\n',
    'feature-map/pets.md': `${['# Pets', 'About pets.', ...sections, ...rest].join('\n\n')}\n`,
  };
}
