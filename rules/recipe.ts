import type { Rule } from '../src/lint/rule.js';

export const recipeRules: readonly Rule[] = [];
