import type { LoadingRules } from '../../syntax/mentions.js';

export const loading: LoadingRules = {
  loaders: /^require$/,
  packageFolders: new Map([['config', 'config']]),
  modulePath: (name) => name,
  specifiersOf(word) {
    if (!/[./]/.test(word)) return [];
    // A command names the built file, and we want its source.
    const source = word.replace(/(^|\/)(dist|build|out|lib)\/(src\/)?/, '$1src/');
    const flat = word.replace(/(^|\/)(dist|build|out)\//, '$1');
    return [`./${word}`, `./${source}`, `./${flat}`, word];
  },
};
