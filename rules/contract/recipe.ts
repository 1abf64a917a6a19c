import { documentFile } from '../../src/contract/outline.js';
import { defineRule } from '../../src/lint/rule.js';
import { isHttp } from '../../src/routes/kinds.js';
import { groupBy, uniqueBy } from '../../src/support/collections.js';
import { derive } from '../../src/workspace/derive.js';
import { family, PETS, recipe } from '../sample.js';
import { documented } from './sample.js';

const PATHS = `/pets:
  get:
    parameters: [{ name: limit, in: query }]
    responses:
      200: { content: { application/json: { schema: { properties: { total: {}, error: {} } } } } }`;

function calling(command: string): Record<string, string> {
  return documented(['GET /pets'], PATHS, { [PETS]: family({ driving: recipe('List (`F01.list`).', command) }) });
}

export const contractRecipe = defineRule({
  name: 'contract/recipe',
  summary: "A recipe's query parameter, body, expected status or checked field that contradicts the OpenAPI document.",
  description: `A server ignores a misspelt parameter, and a misspelt field is always \`missing\`, so such a recipe passes and proves nothing.

The rule keeps quiet where the document says too little: an operation with no query parameters, or a schema with no \`properties\` or with \`additionalProperties\` true or a schema. It leaves alone the request of a call that expects a 4xx or 5xx status, and it checks expected statuses only when all are 2xx. \`missing\` on a field that the document lacks is reported only when a field has nearly that name.

A call gets one finding, which lists any further contradictions. Mend the recipe, or the document.`,
  defaultSeverity: 'warn',
  examples: [
    {
      title: 'A check that cannot fail',
      files: calling('featuremap api GET /pets --check eror missing'),
      findings: ['feature-map/F01-pets.md:19:36 the answer of GET /pets has no field eror, so `missing` always passes'],
    },
    {
      title: 'A parameter that is ignored',
      files: calling('featuremap api GET /pets --query limt=1'),
      findings: ['feature-map/F01-pets.md:19:36 GET /pets has no query parameter limt'],
    },
    {
      title: 'A request that is wrong on purpose',
      files: calling('featuremap api GET /pets --query colour=red --expect 400'),
      findings: [],
    },
  ],
  async check({ workspace, loadCalls, report }) {
    const file = documentFile(workspace);
    if (file === undefined) return;
    const matched = (await loadCalls())
      .filter(({ call, routes }) => routes.length === 1 && !call.described && isHttp(call))
      // The calls that `init` drafts are not written yet.
      .filter((entry) => entry.recipe?.blocked?.reason !== 'draft');
    const requests = matched.flatMap(({ call, routes }) =>
      routes.map(({ path }) => ({ call, route: { method: call.method, path } })),
    );
    // Reading the schemas costs more than the rest of a cached check.
    const found = await derive(workspace, ['contract-recipe', file, requests], async ({ tree }) =>
      (await import('../../src/contract/calls/check.js')).checkRequests(tree, file, requests),
    );
    // A loop or a function makes many requests of one written call.
    const all = matched.flatMap(({ family, call }, index) =>
      (found[index] ?? []).map((one) => ({ ...one, family, at: call.span })),
    );
    for (const same of groupBy(all, ({ family, at }) => `${family.file}:${at.line}:${at.column}`).values()) {
      const [first, ...others] = uniqueBy(same, ({ message }) => message);
      if (!first) continue;
      const { family, span, message, help } = first;
      const related = others.map((other) => ({ file: family.file, ...other.span, message: other.message }));
      report({ file: family.file, ...span, family: family.id, message, help, related });
    }
  },
});
