import type { LoadingRules } from '../../syntax/mentions.js';

const DOTTED_NAME = /^[a-z_]\w*(\.\w+)*[.:][a-z_]\w*$/i;

export const loading: LoadingRules = {
  loaders: /^(import_module|__import__|import_string|import_from_string|resolve_name|run_module|run_path)$/,
  pluginFinders: /^(iter_)?entry_points$|^load_setuptools_entrypoints$/,
  moduleName: DOTTED_NAME,
  modulePath: (name) => name.replace(/:.*/, '').replace(/\.py$/, '').replaceAll('.', '/'),
  specifiersOf(word, previous) {
    if (previous === '-m') return [`${word}.__main__`, word];
    if (!DOTTED_NAME.test(word)) return [];
    // The last part may be a member of the module.
    return [word.replace(/:.*/, ''), word.replace(/[.:]\w+$/, '')];
  },
};
