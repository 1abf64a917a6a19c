import type { Rule } from '../src/lint/rule.js';

export const contractRules: readonly Rule[] = [];
