import type { Rule } from '../src/lint/rule.js';
import { badArguments } from './recipe/bad-arguments.js';
import { bugMarker } from './recipe/bug-marker.js';
import { deadAssertion } from './recipe/dead-assertion.js';
import { noCommands } from './recipe/no-commands.js';
import { sharedResource } from './recipe/shared-resource.js';
import { sleep } from './recipe/sleep.js';
import { syntax } from './recipe/syntax.js';
import { undeclaredDependency } from './recipe/undeclared-dependency.js';
import { undefinedVariable } from './recipe/undefined-variable.js';
import { unknownRoute } from './recipe/unknown-route.js';

export const recipeRules: readonly Rule[] = [
  syntax,
  noCommands,
  unknownRoute,
  badArguments,
  bugMarker,
  deadAssertion,
  undefinedVariable,
  undeclaredDependency,
  sharedResource,
  sleep,
];
