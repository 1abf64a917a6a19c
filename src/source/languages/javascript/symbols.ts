import type { Declaration } from '../../symbols/members.js';
import { COMMON_JS } from '../../symbols/model.js';
import type { SymbolRules } from '../../symbols/rules.js';
import type { Expression, Statement } from '../../syntax/summary.js';
import { nameIn } from '../../syntax/walk.js';
import { library } from './library-use.js';
import { traits } from './traits.js';

export const symbols: SymbolRules = {
  ...traits,
  builtinTypes: { names: new Set('Set Map WeakMap WeakSet Array Date URL RegExp String Number Boolean'.split(' ')) },
  implicitMethods: /^(constructor|toJSON|toString|valueOf|then)$/,
  loadsModule: (callee) => nameIn(callee) === 'require',
  assignedExport: commonJsDeclaration,
  isOwnExports: isExports,
  library,
};

function isExports(node: Expression): boolean {
  return (
    nameIn(node) === 'exports' ||
    (node.kind === 'member' && node.name === 'exports' && nameIn(node.object) === 'module')
  );
}

/** `module.exports = x` and `exports.a = x`, as declarations of `exports` and `exports.a`. */
function commonJsDeclaration(statement: Statement): Declaration | undefined {
  if (statement.kind !== 'expression' || statement.value.kind !== 'assign') return undefined;
  const { target, value } = statement.value;
  if (target.kind !== 'member') return undefined;
  const name = isExports(target) ? COMMON_JS : isExports(target.object) ? `${COMMON_JS}.${target.name}` : undefined;
  const { line, endLine } = statement;
  return name === undefined ? undefined : { kind: 'declare', target: { kind: 'name', name }, value, line, endLine };
}
