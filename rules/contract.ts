import type { Rule } from '../src/lint/rule.js';
import { contractRecipe } from './contract/recipe.js';
import { undocumentedRoute } from './contract/undocumented-route.js';
import { unservedOperation } from './contract/unserved-operation.js';

export const contractRules: readonly Rule[] = [undocumentedRoute, unservedOperation, contractRecipe];
