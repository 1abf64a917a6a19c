import fc from 'fast-check';
import { ROUTERS, verb } from './programs.js';

// FastAPI and Flask servers, each written plainly and again with rewrites that keep what it does.

const word = fc.constantFrom('pets', 'toys', 'v1', 'a-b', 'ID');
const path = fc
  .tuple(fc.uniqueArray(word, { minLength: 1, maxLength: 2 }), fc.constantFrom('', '', '/'))
  .map(([words, end]) => `/${words.join('/')}${end}`);
const prefix = fc.constantFrom('/api', '/v2', '/x/y');

export const FASTAPI = {
  imports: 'from fastapi import APIRouter, FastAPI',
  parameter: '{id}',
  app: 'FastAPI(openapi_url=None)',
  router: (_: string, own: string) => `APIRouter(prefix="${own}")`,
  mount: (parent: string, child: string, below: string) => `${parent}.include_router(${child}, prefix="${below}")`,
  add: (router: string, method: string, rule: string, n: number) =>
    `${router}.${n % 2 ? 'add_route' : 'add_api_route'}("${rule}", lambda: 0, methods=["${method.toUpperCase()}"])`,
  fillsFirst: false,
};
export const FLASK = {
  imports: 'from flask import Blueprint, Flask',
  parameter: '<int:id>',
  app: 'Flask("app", static_folder=None)',
  router: (name: string, own: string) => `Blueprint("${name}", __name__, url_prefix="${own}")`,
  mount: (parent: string, child: string, below: string, n: number) =>
    `${parent}.register_blueprint(${child}, name="m${n}"${n % 2 ? `, url_prefix="${below}"` : ''})`,
  add: (router: string, method: string, rule: string, n: number) =>
    `${router}.add_url_rule("${rule}", "e${n}", lambda: "", methods=["${method.toUpperCase()}"])`,
  /** Flask refuses to change a blueprint that the app has. */
  fillsFirst: true,
};

const HELPERS = `
def apply(method, rule, view):
    return method(rule)(view)

def guarded(method, rule):
    def decorate(view):
        return method(rule)(view)
    return decorate

def deep(options, rule, view):
    return options["a"]["b"]["c"](rule)(view)
`;

const step = fc.record({
  isMount: fc.nat(2).map((n) => n === 0),
  child: fc.integer({ min: 1, max: ROUTERS - 1 }),
  target: fc.nat(ROUTERS - 1),
  method: verb,
  rule: path,
  below: prefix,
  form: fc.nat(4),
  place: fc.constantFrom('here', 'here', 'constant', 'function'),
  hasComment: fc.boolean(),
});

export function pythonPrograms(dialect: typeof FASTAPI) {
  const names = [...Array(ROUTERS).keys()].map((index) => `r${index}`);
  const imports = `from routers import ${names.join(', ')}\nfrom helpers import apply, deep, guarded`;
  return fc
    .tuple(
      fc.array(prefix, { minLength: ROUTERS, maxLength: ROUTERS }),
      fc.array(step, { minLength: 5, maxLength: 12 }),
      fc.constantFrom('r', 'router', 'ünït'),
    )
    .map(([prefixes, given, renamed]) => {
      const rank = ({ isMount, target, child }) => (isMount ? ROUTERS - (target % child) : 0);
      const steps = dialect.fillsFirst ? given.toSorted((a, b) => rank(a) - rank(b)) : given;
      const made = names.map((name, n) => `${name} = ${n ? dialect.router(name, prefixes[n]) : dialect.app}`);
      const routers = [dialect.imports, ...made, dialect.add('r0', 'get', '/root', 100)].join('\n');
      const spell = ({ isMount, child, target, method, rule: text, below }, n: number, form: number) => {
        if (isMount) return dialect.mount(`r${target % child}`, `r${child}`, below, n);
        const [bound, rule] = [`r${target}.${method}`, text.replace('ID', dialect.parameter)];
        const view = `def view${n}(): return ""`;
        if (n % 3 === 0) return dialect.add(`r${target}`, method, rule, n);
        return [
          `@${bound}("${rule}")\n${view}`,
          `@guarded(${bound}, "${rule}")\n${view}`,
          `${view}\nresult${n} = apply(${bound}, "${rule}", view${n})`,
          `${view}\nresult${n} = deep({"a": {"b": {"c": ${bound}}}}, "${rule}", view${n})`,
          `register${n} = ${bound}\n@register${n}("${rule}")\n${view}`,
        ][form];
      };

      const files = { 'main.py': imports, 'routers.py': routers, 'helpers.py': HELPERS };
      for (const [n, each] of steps.entries()) {
        const code = spell(each, n, each.form);
        const comment = each.hasComment ? '"""\n@r0.get("/comment")\nimport nothing\n"""\n' : '';
        const body = each.place === 'constant' ? `${code}\nVALUE = 1` : `def run():\n${code.replace(/^/gm, '    ')}`;
        if (each.place !== 'here') files[`part${n}.py`] = `${comment}${imports}\n${body}`;
        files['main.py'] += {
          here: `\n${code}`,
          constant: `\nfrom part${n} import VALUE`,
          function: `\nfrom part${n} import run\ndone${n} = run()`,
        }[each.place];
      }
      const pin = { 'requirements.txt': 'fastapi==0.136.3\n' };
      const rename = ([file, text]) => [file, `${text.replace(/\br([1-9])\b/g, `${renamed}$1`)}\n`];
      return {
        plain: { 'main.py': `${[routers, ...steps.map((each, n) => spell(each, n, 0))].join('\n')}\n`, ...pin },
        rewritten: { ...Object.fromEntries(Object.entries(files).map(rename)), ...pin },
      };
    });
}
