import { OWN_FOLDER, type LoadingRules, type Mention } from '../../syntax/mentions.js';

export const loading: LoadingRules = {
  modulePath: (name) => name,
  specifiersOf: () => [],
  mentionsInComments: (text) => text.split('\n').flatMap(embedded),
};

/** `//go:embed` fills the variable that is declared next. */
function embedded(line: string, index: number, lines: readonly string[]): Mention[] {
  const patterns = /^\s*\/\/go:embed\s(.*)/.exec(line)?.[1]?.match(/"[^"]*"|`[^`]*`|\S+/g) ?? [];
  if (patterns.length === 0) return [];
  const declared = lines.findIndex((next, place) => place > index && !/^\s*(\/\/|$)/.test(next)) + 1;
  return patterns.map((pattern) => ({
    kind: 'path',
    text: `${OWN_FOLDER}/${pattern.replace(/["`]/g, '').replace(/^all:/, '')}`,
    line: declared,
    endLine: declared,
  }));
}
