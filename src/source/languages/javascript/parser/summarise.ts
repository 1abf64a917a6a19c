import type { ts as TypeScript } from 'ts-morph';
import type { ModuleSummary } from '../../../syntax/summary.js';
import { lineAt, ts } from './compiler.js';
import { expression } from './expressions.js';
import { statements } from './statements.js';
import { typeStatements } from './types.js';

/** Needs `loadSyntax`. */
export function summariseTypeScript(path: string, text: string): ModuleSummary {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const file = ts.createSourceFile(path, text, options);
  const [error] = (file as unknown as { parseDiagnostics: TypeScript.DiagnosticWithLocation[] }).parseDiagnostics;
  const [first] = file.statements;
  const isJson = path.endsWith('.json') && first && ts.isExpressionStatement(first);
  return {
    body: isJson
      ? [
          {
            kind: 'expression',
            value: {
              kind: 'assign',
              target: { kind: 'member', object: { kind: 'name', name: 'module' }, name: 'exports' },
              value: expression(first.expression, file),
            },
            line: 1,
            endLine: lineAt(file.end, file),
          },
        ]
      : statements(file.statements, file),
    types: typeStatements(file),
    error: error && {
      line: lineAt(error.start, file),
      message: ts.flattenDiagnosticMessageText(error.messageText, ' '),
    },
  };
}

/** JSON with comments, as tsconfig.json is. */
export function parseLooseJson(path: string, text: string): unknown {
  return ts.parseConfigFileTextToJson(path, text).config;
}
