import type { Comment, Family, FeatureMap, ShellBlock } from '../map/model.js';
import type { Span } from '../support/position.js';

/** `featuremap-ignore RULE: reason`. Either part is empty where it was left out. */
export interface Suppression {
  file: string;
  span: Span;
  rule: string;
  reason: string;
  /** The lines that it covers. */
  firstLine: number;
  lastLine: number;
}

const KEYWORD = 'featuremap-ignore';
const DIRECTIVE = new RegExp(String.raw`^${KEYWORD}(?![\w-]):?\s*([^\s:]*)[\s:–—-]*(.*)$`, 's');
const SHELL_COMMENT = new RegExp(String.raw`(?<!\S)#\s*(${KEYWORD}.*)$`);

export function readSuppressions({ families, index }: FeatureMap): Suppression[] {
  return [
    ...families.flatMap((family) => fromComments(family.file, [...family.comments, ...shellComments(family)])),
    ...(index ? fromComments(index.file, index.comments) : []),
  ];
}

function fromComments(file: string, comments: readonly Comment[]): Suppression[] {
  return comments.flatMap(({ text, span, target }) => {
    const [, rule, reason = ''] = DIRECTIVE.exec(text) ?? [];
    if (rule === undefined) return [];
    return { file, span, rule, reason: reason.trim(), firstLine: target.line, lastLine: target.endLine };
  });
}

function shellComments({ preconditions, recipes }: Family): Comment[] {
  const blocks = [...preconditions, ...recipes.flatMap((recipe) => recipe.blocks)];
  return blocks.filter(({ code }) => code.includes(KEYWORD)).flatMap(commentsOfBlock);
}

/** A comment is about the command that it ends or, on a line of its own, the next one. */
function commentsOfBlock({ code, line, indent }: ShellBlock): Comment[] {
  const lines = code.split('\n');
  const continues = (index: number): boolean => lines[index]?.endsWith('\\') === true;
  return lines.flatMap((text, index) => {
    const match = SHELL_COMMENT.exec(text);
    if (!match) return [];
    let first = index;
    while (/^\s*(#|$)/.test(lines[first] ?? 'end')) first++;
    let last = first;
    while (continues(first - 1)) first--;
    while (continues(last)) last++;
    const [at, column] = [line + index, indent + 1];
    return {
      text: match[1] as string,
      span: { line: at, column: column + match.index, endLine: at, endColumn: column + text.length },
      target: { line: line + first, endLine: line + last },
    };
  });
}
