// Writes docs/rules.md from the rules. A test fails when the two differ.
import { build } from 'esbuild';
import { rmSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

// Inside the checkout, so that the bundle finds the packages.
const outfile = 'dist/rule-docs.mjs';
await build({
  stdin: {
    contents: "export * from './rules/index.js'; export * from './src/lint/reference.js';",
    resolveDir: '.',
  },
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  outfile,
});
const { builtinRules, ruleReference } = await import(pathToFileURL(outfile).href);
rmSync(outfile);
writeFileSync('docs/rules.md', ruleReference(builtinRules));
