import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// The import rules of docs/architecture.md.
const io = {
  regex: '^(node:)?(fs|child_process|http|https|net|vm|worker_threads)(/|$)',
  message: 'Analysis reads through the Tree only.',
};
const parsers = {
  regex: '^(ts-morph|typescript|web-tree-sitter|unbash|mdast)',
  message: 'Work on summaries, not syntax trees.',
};
const layers = (...names) => ({
  regex: `^(\\.\\./)+(src/)?(${names.join('|')})/`,
  message: 'Data flows one way: tree -> summaries -> project -> rules, impact, runner -> reports -> cli.',
});
const forbid = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } });
const consumers = ['lint', 'impact', 'live', 'report', 'review', 'cli'];
const readers = ['map', 'recipes', 'source', 'contract'];

export default defineConfig(
  { ignores: ['**/dist', '.featuremap', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts', 'example/src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  forbid(['src/support/**', 'src/repo/**'], layers(...consumers, ...readers, 'project', 'config', 'routes', 'control')),
  forbid(['src/routes/**'], io, parsers, layers(...consumers, ...readers, 'project', 'control')),
  forbid(['src/{map,recipes,source,contract,config}/**'], io, layers(...consumers)),
  forbid(['src/source/evaluate/**'], io, parsers, layers(...consumers, 'frameworks', 'languages')),
  forbid(['src/source/frameworks/**'], io, parsers, layers(...consumers, 'languages', 'repo')),
  // Its routes are files, so it works out paths.
  forbid(['src/source/frameworks/nextjs.ts'], io, parsers, layers(...consumers, 'languages')),
  forbid(['src/project/**'], layers(...consumers)),
  forbid(['src/impact/**'], io, parsers, layers('live', 'report', 'review', 'cli')),
  forbid(['rules/**'], io, parsers, layers('live', 'report', 'review', 'cli')),
  forbid(['src/{lint,live,control,report,review}/**'], layers('cli')),
);
