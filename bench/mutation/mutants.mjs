// Mechanical one-place edits of JavaScript, TypeScript and Python source.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { ts } from 'ts-morph';
import { Language, Parser } from 'web-tree-sitter';

const SWAPPED = {
  ...{ '===': '!==', '!==': '===', '==': '!=', '!=': '==', '>': '<=', '<': '>=', '>=': '<', '<=': '>' },
  ...{ '&&': '||', '||': '&&', '+': '-', '-': '+', '*': '/', '/': '*' },
  ...{ and: 'or', or: 'and', is: 'is not', 'is not': 'is', in: 'not in', 'not in': 'in' },
};
/** A mutant must not listen on, or call out to, anything but this machine. */
const LOOPBACK = /127\.0\.0\.1|localhost/;

export const digest = (text) => createHash('sha1').update(text).digest('hex');

export const overlap = (a, b) => a.file === b.file && a.start < b.end && b.start < a.end;

export function applied(text, mutants) {
  const edit = (now, { start, end, replacement }) => now.slice(0, start) + replacement + now.slice(end);
  return mutants.toSorted((a, b) => b.start - a.start).reduce(edit, text);
}

/** Every mutant of the files, in an order that is fixed but has nothing to do with their place. */
export async function mutantsOf(files) {
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm');
  const python = new Parser().setLanguage(await Language.load(grammar));
  const mutants = Object.entries(files).flatMap(([file, text]) => {
    const seen = new Map();
    const edits = file.endsWith('.py')
      ? pythonEdits(python.parse(text).rootNode)
      : scriptEdits(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
    return edits.map(({ whole, ...edit }) => {
      const name = `${file} ${edit.operator} ${whole}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      const line = text.slice(0, edit.start).split('\n').length;
      return { file, line, rank: digest(`${name} ${seen.get(name)}`), ...edit };
    });
  });
  return mutants.sort((a, b) => a.rank.localeCompare(b.rank));
}

function scriptEdits(node) {
  const isImport =
    ts.isImportDeclaration(node) || (ts.isCallExpression(node) && node.expression.getText() === 'require');
  if (isImport || ts.isExportDeclaration(node) || ts.isTypeNode(node)) return [];
  const isGuarded = ts.isFunctionDeclaration(node) || ts.isStringLiteral(node);
  if (isGuarded && LOOPBACK.test(node.getText())) return [];
  const [operator, target, replacement] = scriptMutation(node) ?? [];
  const edits = operator
    ? [{ operator, whole: node.getText(), start: target.getStart(), end: target.getEnd(), replacement }]
    : [];
  ts.forEachChild(node, (child) => void edits.push(...scriptEdits(child)));
  return edits;
}

function scriptMutation(node) {
  if (ts.isNumericLiteral(node)) return ['number', node, String(Number(node.text) + 1)];
  if (ts.isStringLiteral(node)) return ['string', node, JSON.stringify(`${node.text}x`)];
  if (node.kind === ts.SyntaxKind.TrueKeyword) return ['boolean', node, 'false'];
  if (node.kind === ts.SyntaxKind.FalseKeyword) return ['boolean', node, 'true'];
  if (ts.isIfStatement(node)) return ['negate', node.expression, `!(${node.expression.getText()})`];
  if (ts.isExpressionStatement(node)) return ['delete', node, ';'];
  if (ts.isReturnStatement(node) && node.expression) {
    return ['return', node.expression, `void (${node.expression.getText()})`];
  }
  const swapped =
    ts.isBinaryExpression(node) && node.operatorToken.getText() !== 'in' && SWAPPED[node.operatorToken.getText()];
  return swapped ? ['operator', node.operatorToken, swapped] : undefined;
}

function pythonEdits(node) {
  const isDocstring = node.type === 'expression_statement' && node.firstChild.type === 'string';
  const isGuarded = ['function_definition', 'string'].includes(node.type) && LOOPBACK.test(node.text);
  if (isDocstring || isGuarded || /^(type|import_.*)$/.test(node.type)) return [];
  const [operator, target, replacement] = pythonMutation(node) ?? [];
  const own = operator
    ? [{ operator, whole: node.text, start: target.startIndex, end: target.endIndex, replacement }]
    : [];
  return [...own, ...(node.type === 'string' ? [] : node.namedChildren.flatMap(pythonEdits))];
}

function pythonMutation(node) {
  const [first] = node.namedChildren;
  switch (node.type) {
    case 'integer':
    case 'float':
      return ['number', node, `(${node.text} + 1)`];
    case 'string':
      return ['string', node.lastChild, `x${node.lastChild.text}`];
    case 'true':
    case 'false':
      return ['boolean', node, node.type === 'true' ? 'False' : 'True'];
    case 'if_statement':
      return ['negate', first, `not (${first.text})`];
    case 'expression_statement':
      // As in JavaScript, a declaration stays.
      return first.type === 'assignment' && first.firstChild.type === 'identifier'
        ? undefined
        : ['delete', node, 'pass'];
    case 'return_statement':
      return first && ['return', first, `[(${first.text}), None][1]`];
    case 'binary_operator':
    case 'boolean_operator':
    case 'comparison_operator':
      return SWAPPED[node.child(1).text] && ['operator', node.child(1), SWAPPED[node.child(1).text]];
    default:
      return undefined;
  }
}
