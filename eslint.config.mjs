import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layersRule } from './scripts/layers.mjs';

export default defineConfig(
  { ignores: ['**/dist', '**/.featuremap', '.tools'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts', 'example*/src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts'],
    plugins: { featuremap: { rules: { layers: layersRule } } },
    rules: { 'featuremap/layers': 'error' },
  },
);
