import { insertAfter } from '../../src/lint/edits.js';
import { appendEntry } from '../header-edits.js';
import { defineRule, type Edit } from '../../src/lint/rule.js';
import { checkScripts, nameOf } from './scripts.js';
import type { Family, Recipe } from '../../src/map/model.js';
import { unique, uniqueBy } from '../../src/support/collections.js';
import { driving, inPets, LIST } from '../recipe-sample.js';
import { recipe } from '../sample.js';

const COUNT = recipe('Count (`F01.count`).', 'N=$(featuremap api GET /pets --field total)');
const READER = recipe(LIST, 'featuremap api GET /pets --check items len-eq "$N"');

export const undeclaredDependency = defineRule({
  name: 'recipe/undeclared-dependency',
  summary: "Reads another recipe's variable without `Requires:`.",
  description: `Whoever replays one recipe by hand, or moves or removes another, needs to see what it builds on. A requirement of a required recipe counts, and the preconditions need no mention.

\`check --fix\` adds the ID.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'A variable of an earlier recipe',
      files: driving(COUNT, READER),
      findings: inPets('23:50 F01.list reads $N from F01.count, which it does not require'),
    },
    { title: 'Declared', files: driving(COUNT, READER.replace('\n', '\n  Requires: `F01.count`\n')), findings: [] },
  ],
  check: (context) =>
    checkScripts(context, ({ family, recipe, script: { borrowedReads } }) => {
      if (!recipe || recipe.blocked || !borrowedReads) return [];
      const required = requiredBy(recipe, family);
      const undeclared = uniqueBy(borrowedReads, ({ from }) => from)
        .map((read) => ({ ...read, lender: family.recipes[read.from]! }))
        .filter(({ lender }) => !lender.ids.some(({ text }) => required.has(text)));
      const missing = unique(undeclared.flatMap(({ lender }) => lender.ids[0]?.text ?? []));
      return undeclared.map(({ name, span, lender }) => {
        const id = lender.ids[0]?.text;
        const { tree } = context.workspace;
        const mend = (entry: string): Edit[] | undefined =>
          recipe.requires.length > 0
            ? appendEntry(tree, family, recipe.requires, entry)
            : [requiresLine(family, recipe, missing)];
        return {
          span,
          message: `${nameOf(recipe)} reads $${name} from ${nameOf(lender)}, which it does not require`,
          help: id
            ? `add "Requires: \`${id}\`" to the bullet, or set the variable in the preconditions`
            : 'set the variable in the preconditions',
          related: [{ file: family.file, ...lender.span, message: `$${name} is set here` }],
          fix: id === undefined ? undefined : mend(id),
        };
      });
    }),
});

/** The IDs whose recipes run whenever this one does: its own, those that it requires, and theirs. */
function requiredBy(recipe: Recipe, { recipes }: Family): Set<string> {
  const required = new Set([...recipe.ids, ...recipe.requires].map(({ text }) => text));
  for (const earlier of recipes.slice(0, recipes.indexOf(recipe)).reverse()) {
    if (earlier.ids.some(({ text }) => required.has(text))) for (const { text } of earlier.requires) required.add(text);
  }
  return required;
}

function requiresLine({ file }: Family, { span, intro }: Recipe, ids: readonly string[]): Edit {
  const line = `${' '.repeat(intro.indent)}Requires: ${ids.map((id) => `\`${id}\``).join(', ')}`;
  return insertAfter(file, { ...span, ...intro }, `\n${line}`);
}
