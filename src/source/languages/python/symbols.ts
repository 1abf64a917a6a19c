import type { SymbolRules } from '../../symbols/rules.js';
import type { Statement } from '../../syntax/summary.js';
import { lastName, nameIn } from '../../syntax/walk.js';
import { library } from './library-use.js';
import { traits } from './traits.js';

export const symbols: SymbolRules = {
  ...traits,
  builtinTypes: {
    names: new Set('str bytes int float bool list dict set frozenset tuple List Dict Set Tuple'.split(' ')),
    module: 'typing',
  },
  implicitMethods: /^__\w+__$/,
  loadsModule: (callee) => lastName(callee) === 'import_module',
  memberFunction: 'getattr',
  exportList: '__all__',
  isScriptGuard,
  isTypeCheck: (test) => test.kind !== 'call' && lastName(test) === 'TYPE_CHECKING',
  library,
};

/** `if __name__ == "__main__"`. */
function isScriptGuard(statement: Statement): boolean {
  return (
    statement.kind === 'if' &&
    statement.test.kind === 'binary' &&
    statement.test.operator === '==' &&
    nameIn(statement.test.left) === '__name__'
  );
}
