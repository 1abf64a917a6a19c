import type { SymbolRules } from '../../symbols/rules.js';
import { traits } from './traits.js';

export const symbols: SymbolRules = {
  ...traits,
  builtinTypes: {
    names: new Set('string bool byte rune int int32 int64 uint uint32 uint64 float32 float64'.split(' ')),
  },
  implicitMethods: /^(String|Error|ServeHTTP|(Unm|M)arshal\w+|Scan|Value)$/,
  loadsModule: () => false,
};
