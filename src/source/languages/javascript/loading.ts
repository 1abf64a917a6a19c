import type { LoadingRules } from '../../syntax/mentions.js';

const DOC_COMMENT = /\/\*\*[^]*?(\*\/|$)/g;

export const loading: LoadingRules = {
  loaders: /^require$/,
  packageFolders: new Map([['config', 'config']]),
  servedComments: (text) => (text.match(DOC_COMMENT) ?? []).filter((comment) => /@(swagger|openapi)\b/.test(comment)),
  modulePath: (name) => name,
  specifiersOf(word) {
    if (!/[./]/.test(word)) return [];
    // A command names the built file, and we want its source.
    const source = word.replace(/(^|\/)(dist|build|out|lib)\/(src\/)?/, '$1src/');
    const flat = word.replace(/(^|\/)(dist|build|out)\//, '$1');
    return [`./${word}`, `./${source}`, `./${flat}`, word];
  },
};
