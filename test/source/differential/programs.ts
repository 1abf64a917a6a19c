import fc from 'fast-check';

// Programs that make routers, fill them and mount them, in any order and through helpers, loops and classes.

const WORDS = ['pets', 'toys', 'v1', 'admin', 'a-b', 'x.y'];
const segment = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...WORDS) },
  { weight: 1, arbitrary: fc.constantFrom(':id', ':name') },
);
export const path = fc.array(segment, { maxLength: 2 }).map((parts) => `/${parts.join('/')}`);
export const verb = fc.constantFrom('get', 'post', 'put', 'patch', 'delete');

export const ROUTERS = 4;

/** Ways to write a string. */
const SPELLINGS = [
  (text: string) => `'${text}'`,
  (text: string) => `\`\${SLASH}${text.slice(1)}\``,
  (text: string) => `SLASH + '${text.slice(1)}'`,
  (text: string) => `(process.env.FEATUREMAP_UNSET ?? '${text}')`,
  (text: string) => `new Settings({ base: '${text}' }).base`,
  (text: string) => `${JSON.stringify(text.split('/'))}.join(SLASH)`,
];
export const spelt = (text: fc.Arbitrary<string>) =>
  fc.tuple(text, fc.constantFrom(...SPELLINGS)).map(([value, spell]) => spell(value));

export const PRELUDE = `
const SLASH = '/';
const handler = () => {};
class Settings { constructor({ base }) { this.given = base; } get base() { return this.given; } }
class Registrar { constructor(target) { this.target = target; } add({ method, path }) { this.target[method](path, handler); } }
class Resource extends Registrar { constructor(target, path) { super(target); this.add({ method: 'get', path }); } }
function addAll(target, method, ...paths) { for (const path of paths) target[method](path, handler); }
`;

/** A statement that adds routes to the router that it is given. */
export const registration = fc.tuple(verb, spelt(path), spelt(path), fc.nat(5)).map(
  ([method, a, b, form]) =>
    (target: string) =>
      [
        `${target}.${method}(${a}, handler);`,
        `${target}.${method}(${a}, handler).${method === 'get' ? 'post' : 'get'}(${b}, handler);`,
        `addAll(${target}, '${method}', ${a}, ${b});`,
        `new Resource(${target}, ${a});`,
        `for (let n = 1; n < 3; n++) ${target}.${method}('/n' + n + ${a}.replace(/\\/$/, ''), handler);`,
        `Object.entries({ ${method}: ${a} }).forEach(([m, p]) => { if (m !== 'put') ${target}[m](p, handler); });`,
      ][form],
);

export interface Dialect {
  create(prefix: string | undefined): string;
  mount(parent: string, prefix: string, child: string): string;
}

/** Router 0 is the root. A router is mounted only in an earlier one, so there are no cycles. */
export function routerProgram({ create, mount }: Dialect) {
  const add = fc.tuple(fc.nat(ROUTERS - 1), registration).map(([index, register]) => register(`r${index}`));
  const link = fc
    .tuple(fc.integer({ min: 1, max: ROUTERS - 1 }), fc.nat(), spelt(path))
    .map(([child, parent, prefix]) => mount(`r${parent % child}`, prefix, `r${child}`));
  const prefixes = fc.array(
    fc.option(spelt(fc.constantFrom(...WORDS).map((word) => `/${word}`)), { nil: undefined, freq: 2 }),
    { minLength: ROUTERS, maxLength: ROUTERS },
  );
  return fc
    .tuple(prefixes, fc.array(fc.oneof(add, add, link), { minLength: 8, maxLength: 20 }))
    .map(([own, steps]) =>
      [
        PRELUDE,
        ...own.map((prefix, index) => `const r${index} = ${create(prefix)};`),
        "r0.get('/root', handler);",
        ...steps,
      ].join('\n'),
    );
}

export const EXPRESS = routerProgram({
  create: () => "require('express').Router()",
  mount: (parent, prefix, child) => `${parent}.use(${prefix}, (req, res, next) => next(), ${child});`,
}).map((source) => `${source}\nmodule.exports = require('express')().use(r0);`);

export const HONO = routerProgram({
  create: (prefix) => `new (require('hono').Hono)()${prefix ? `.basePath(${prefix})` : ''}`,
  mount: (parent, prefix, child) => `${parent}.route(${prefix}, ${child});`,
}).map((source) => `${source}\nmodule.exports = r0;`);

export const KOA = routerProgram({
  create: (prefix) => `new (require('@koa/router'))(${prefix ? `{ prefix: ${prefix} }` : ''})`,
  mount: (parent, prefix, child) => `${parent}.use(${prefix}, ${child}.routes());`,
}).map((source) => `${source}\nmodule.exports = new (require('koa'))().use(r0.routes());`);
