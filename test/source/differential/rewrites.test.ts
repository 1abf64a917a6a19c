import fc from 'fast-check';
import { expect, test } from 'vitest';
import { routesOf } from '../../support/routes.js';
import { EXPRESS, HONO, KOA, PRELUDE, ROUTERS } from './programs.js';
import { FASTAPI, FLASK, pythonPrograms } from './python-programs.js';

// A rewrite that keeps what a server does must keep its table, or leave something unresolved. None of these is beyond
// the evaluator, so the table has to be equal.

const NAMES = [...Array(ROUTERS).keys()].map((index) => `r${index}`).join(', ');
const SHARED = 'SLASH, handler, Settings, Resource, addAll, hand, wrapping';
const HELPERS = `${PRELUDE}
const hand = (options, ...args) => options.a.b.c(...args);
const wrapping = (method) => (...args) => method(...args);
module.exports = { ${SHARED} };`;
const IMPORTS = `const { ${NAMES} } = require('./routers');\nconst { ${SHARED} } = require('./helpers');`;

const FIRST_CALL = /^(r\d)\.(\w+)\(/;
const FORMS = [
  (line: string) => line,
  (line: string) => line.replace(FIRST_CALL, 'var result = hand({ a: { b: { c: $1.$2.bind($1) } } }, '),
  (line: string) => line.replace(FIRST_CALL, 'var result = wrapping($1.$2.bind($1))('),
  (line: string) => line.replace(FIRST_CALL, 'var result = wrapping((...all) => $1.$2(...all))('),
];
const rewrite = fc.record({
  form: fc.constantFrom(...FORMS),
  place: fc.constantFrom('here', 'here', 'constant', 'function'),
  comment: fc.constantFrom('', "// app.get('/comment')\n", "// require('./part0')\n"),
});

function rewritten(source: string, rewrites, name: string) {
  const lines = source.slice(PRELUDE.length).trim().split('\n');
  const steps = lines.slice(ROUTERS, -1);
  const files = {
    'app.js': IMPORTS,
    'helpers.js': HELPERS,
    'routers.js': `${IMPORTS.split('\n')[1]}\n${lines.slice(0, ROUTERS).join('\n')}\nmodule.exports = { ${NAMES} };`,
  };
  for (const [n, line] of steps.entries()) {
    const { form, place, comment } = rewrites[n % rewrites.length];
    const body = place === 'constant' ? `${form(line)}\nexports.VALUE = 1;` : `exports.run = () => { ${form(line)} };`;
    if (place !== 'here') files[`part${n}.js`] = `${comment}${IMPORTS}\n${body}`;
    files['app.js'] += {
      here: `\n${form(line)}`,
      constant: `\nconst { VALUE: value${n} } = require('./part${n}');`,
      function: `\nconst done${n} = require('./part${n}').run();`,
    }[place];
  }
  files['app.js'] += `\n${lines.at(-1)}`;
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => [file, text.replace(/\br(\d)\b/g, `${name}$1`)]),
  );
}

/** To Hono every router is an app, and one that nothing mounts is reported. */
const tableOf = async (files) => (await routesOf(files)).filter((line) => !line.includes('this app is not mounted'));

const keepsItsTable = (pairs: fc.Arbitrary<{ plain: object; rewritten: object }>) =>
  fc.assert(
    fc.asyncProperty(pairs, async (pair) => {
      const after = await tableOf(pair.rewritten);
      expect(after).toEqual(await tableOf(pair.plain));
    }),
    { seed: 19, numRuns: Number(process.env.FUZZ_RUNS ?? 12), endOnFailure: true },
  );

test.each(Object.entries({ EXPRESS, HONO, KOA }))('%s', (_, programs) =>
  keepsItsTable(
    fc
      .tuple(programs, fc.array(rewrite, { minLength: 5, maxLength: 9 }), fc.constantFrom('r', 'router'))
      .map(([source, rewrites, name]) => ({
        plain: { 'app.js': source },
        rewritten: rewritten(source, rewrites, name),
      })),
  ),
);

test.each(Object.entries({ FASTAPI, FLASK }))('%s', (_, dialect) => keepsItsTable(pythonPrograms(dialect)));
