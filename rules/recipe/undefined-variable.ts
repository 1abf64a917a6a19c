import type { Config } from '../../src/config/schema.js';
import { defineRule } from '../../src/lint/rule.js';
import { checkScripts, nameOf } from './scripts.js';
import type { Recipe } from '../../src/map/model.js';
import type { PlacedScript } from '../../src/recipes/load.js';
import type { Mistake, UnsetRead } from '../../src/recipes/model.js';
import { driving, inPets, LIST, running } from '../recipe-sample.js';
import { recipe } from '../sample.js';

export const undefinedVariable = defineRule({
  name: 'recipe/undefined-variable',
  summary: 'A variable that nothing earlier sets, or only a blocked or known-bug recipe.',
  description: `Bash reads an unset variable as empty, so the recipe calls another path or checks another value than it seems to. Blocked and known-bug recipes do not run to their end, and hand on no variables.

It is a warning where the environment may supply the variable: an upper-case name that no recipe sets and that resembles none that is set. List such names under \`recipes.variables\` in the config, or write \`\${NAME:?}\`.`,
  examples: [
    {
      title: 'A misspelt name',
      files: running('LIMIT=2', 'featuremap api GET /pets -q "limit=$LIMT"'),
      findings: inPets('20:38 $LIMT is read, but nothing sets it'),
    },
    {
      title: 'A known bug hands on nothing',
      files: driving(recipe('Count (`F01.list`), known bug.', 'N=2', 'false  # bug'), recipe(LIST, 'test "$N" = 2')),
      findings: inPets('24:9 $N is set only by F01.list, which is a known bug'),
    },
    {
      title: 'Functions do not carry over',
      files: driving(recipe(LIST, 'list() { featuremap api GET /pets; }'), recipe(LIST, 'list')),
      findings: inPets('23:3 the function list is defined only by an earlier script'),
    },
    {
      title: 'Variables from bash, the runner and the user',
      files: running('echo "$SECONDS $FEATUREMAP_TMP $MODEL_API_KEY ${REGION:?}"'),
      findings: [],
    },
  ],
  check: (context) =>
    checkScripts(context, (placed) => {
      if (placed.recipe?.blocked) return [];
      const supplied = suppliedTo(placed, context.workspace.config);
      const { unsetReads = [], lostFunctions = [] } = placed.script;
      return [
        ...unsetReads.filter(({ name }) => !supplied.includes(name)).map((read) => explain(read, placed)),
        ...lostFunctions.map(({ text, span }) => ({
          span,
          message: `the function ${text} is defined only by an earlier script`,
          help: 'define it again: each recipe is a new bash, and only variables carry over',
          // A program may have the same name.
          tentative: true,
        })),
      ];
    }),
});

/** The variables that a replay asks the environment for, or sets itself. */
function suppliedTo({ family, recipe }: PlacedScript, config: Config): string[] {
  const needs = [...family.needs, ...(recipe?.needs ?? [])].map(({ text }) => text);
  const asked = needs.flatMap((need) => config.needs?.[need]?.env ?? need);
  return [...asked, ...(config.secrets ?? []), ...(config.harness ? [config.harness.runVariable] : [])];
}

function explain({ name, span, setBy, similar }: UnsetRead, { family, recipe }: PlacedScript): Mistake {
  const setter = setBy === undefined ? undefined : family.recipes[setBy];
  if (setter)
    return {
      span,
      message: `$${name} ${whyInVain(setter, recipe)}`,
      help: 'set it first, here or in the preconditions',
    };
  return {
    span,
    message: `$${name} is read, but nothing sets it`,
    help: similar
      ? `did you mean $${similar}?`
      : 'set it first or, if it comes from outside, list it under `recipes.variables` in the config',
    tentative: !similar && name === name.toUpperCase(),
  };
}

function whyInVain(setter: Recipe, reader: Recipe | undefined): string {
  if (setter === reader) return 'is read before this recipe sets it';
  if (setter.blocked) return `is set only by ${nameOf(setter)}, which is blocked`;
  if (!reader || setter.span.line > reader.span.line) return `is set only by ${nameOf(setter)}, which runs later`;
  return setter.knownBug ? `is set only by ${nameOf(setter)}, which is a known bug` : 'is read after it was unset';
}
