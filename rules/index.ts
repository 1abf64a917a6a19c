import type { Rule } from '../src/lint/rule.js';
import { contractRules } from './contract.js';
import { mapRules } from './map.js';
import { recipeRules } from './recipe.js';
import { routeRules } from './route.js';

export const builtinRules: readonly Rule[] = [...routeRules, ...mapRules, ...recipeRules, ...contractRules];
