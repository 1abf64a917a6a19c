import type { Rule } from '../src/lint/rule.js';

export const mapRules: readonly Rule[] = [];
