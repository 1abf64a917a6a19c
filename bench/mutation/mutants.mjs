// Mechanical one-place edits of TypeScript source.
import { createHash } from 'node:crypto';
import { ts } from 'ts-morph';

const SWAPPED = {
  ...{ '===': '!==', '!==': '===', '>': '<=', '<': '>=', '>=': '<', '<=': '>' },
  ...{ '&&': '||', '||': '&&', '+': '-', '-': '+', '*': '/', '/': '*' },
};
/** A mutant must not listen on, or call out to, anything but this machine. */
const LOOPBACK = /127\.0\.0\.1|localhost/;

export const digest = (text) => createHash('sha1').update(text).digest('hex');

/** Every mutant of the files, in an order that is fixed but has nothing to do with their place. */
export function mutantsOf(files) {
  return Object.entries(files)
    .flatMap(([file, text]) => mutantsOfFile(file, text))
    .sort((a, b) => a.rank.localeCompare(b.rank));
}

function mutantsOfFile(file, text) {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const mutants = [];
  const seen = new Map();
  const visit = (node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isTypeNode(node)) return;
    const isGuarded = ts.isFunctionDeclaration(node) || ts.isStringLiteral(node);
    if (isGuarded && LOOPBACK.test(node.getText())) return;
    const [operator, target, replacement] = mutationOf(node) ?? [];
    if (operator) {
      const name = `${file} ${operator} ${node.getText()}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      mutants.push({
        file,
        line: source.getLineAndCharacterOfPosition(target.getStart()).line + 1,
        operator,
        rank: digest(`${name} ${seen.get(name)}`),
        text: text.slice(0, target.getStart()) + replacement + text.slice(target.getEnd()),
      });
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return mutants;
}

function mutationOf(node) {
  if (ts.isNumericLiteral(node)) return ['number', node, String(Number(node.text) + 1)];
  if (ts.isStringLiteral(node)) return ['string', node, JSON.stringify(`${node.text}x`)];
  if (node.kind === ts.SyntaxKind.TrueKeyword) return ['boolean', node, 'false'];
  if (node.kind === ts.SyntaxKind.FalseKeyword) return ['boolean', node, 'true'];
  if (ts.isIfStatement(node)) return ['negate', node.expression, `!(${node.expression.getText()})`];
  if (ts.isExpressionStatement(node)) return ['delete', node, ';'];
  if (ts.isReturnStatement(node) && node.expression) {
    return ['return', node.expression, `void (${node.expression.getText()})`];
  }
  const swapped = ts.isBinaryExpression(node) && SWAPPED[node.operatorToken.getText()];
  return swapped ? ['operator', node.operatorToken, swapped] : undefined;
}
