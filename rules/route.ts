import type { Rule } from '../src/lint/rule.js';

export const routeRules: readonly Rule[] = [];
