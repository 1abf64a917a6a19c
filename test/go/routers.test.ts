import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folder } from '../support/repository.js';
import { routesOf } from '../support/routes.js';

// Generated servers are built on the real routers. Each route of our table must reach a handler with no redirect, and
// together they must reach every handler. The routers are found in GOPATH, where Debian's packages put them.

const pick = fc.constantFrom;
const METHODS = ['GET', 'POST', 'PUT', 'DELETE'];
const title = (method: string) => method[0] + method.slice(1).toLowerCase();

/** In the forms, R is the router, P the path, H the handler, M the method and BODY what fills the router `r`. */
const ROUTERS = {
  'net/http': {
    imports: [],
    type: '*http.ServeMux',
    create: 'http.NewServeMux()',
    handler: 'plain',
    paths: ['/N', '/N/{id}', '/N/', '/N/{$}', '/N/{rest...}'],
    prefixes: ['/N'],
    routes: [
      'R.HandleFunc("M "+P, H)',
      'R.Handle(P, pass(H))',
      'R.Handle(fmt.Sprintf("%s %s", http.MethodTITLE, P), H)',
    ],
    groups: [
      '{ outer := R; r := http.NewServeMux(); BODY; outer.Handle(P+"/", http.StripPrefix(P, pass(r))) }',
      '{ outer := R; r := http.NewServeMux(); outer.Handle(P+"/", wrapper{http.StripPrefix(P, r)}); BODY }',
    ],
  },
  gin: {
    imports: ['github.com/gin-gonic/gin'],
    type: 'gin.IRouter',
    create: 'gin.New()',
    handler: 'func(id int) gin.HandlerFunc { return gin.WrapH(plain(id)) }',
    paths: ['/N', 'N', '/N/', '/N/:id', '/N/*rest'],
    prefixes: ['/N', 'N/', '', '/N/:group'],
    routes: [
      'R.M(P, H)',
      'R.Handle(http.MethodTITLE, P, H)',
      'R.Any(P, H)',
      'R.Group("").Use(func(*gin.Context) {}).M(P, H)',
    ],
    groups: ['{ r := R.Group(P); BODY }'],
  },
  echo: {
    imports: ['github.com/labstack/echo/v4'],
    type: '*echo.Group',
    create: 'echo.New()',
    root: '.Group("")',
    handler: 'func(id int) echo.HandlerFunc { return echo.WrapHandler(plain(id)) }',
    paths: ['/N', '/N/', '/N/:id', '/N/*'],
    prefixes: ['/N', '', '/N/:group'],
    routes: ['R.M(P, H)', 'R.Add("M", P, H)', 'R.Any(P, H)', 'R.Match([]string{http.MethodTITLE}, P, H)'],
    groups: ['{ r := R.Group(P); BODY }'],
  },
  chi: {
    imports: ['github.com/go-chi/chi/v5'],
    type: 'chi.Router',
    create: 'chi.NewRouter()',
    handler: 'plain',
    paths: ['/N', '/N/', '/N/{id}', '/N/{id:[0-9]+}', '/N/*'],
    prefixes: ['/N', '/N/{group}'],
    routes: ['R.TITLE(P, H)', 'R.Method("M", P, H)', 'R.Handle(P, H)', 'R.With(pass).TITLE(P, H)'],
    groups: [
      'R.Route(P, func(r chi.Router) { BODY })',
      'R.Group(func(r chi.Router) { r.Use(pass); BODY })',
      'R.Mount(P, func() http.Handler { r := chi.NewRouter(); BODY; return pass(r) }())',
    ],
  },
  'gorilla/mux': {
    imports: ['github.com/gorilla/mux'],
    type: '*mux.Router',
    create: 'mux.NewRouter()',
    handler: 'plain',
    paths: ['/N', '/N/', '/N/{id}', '/N/{id:[0-9]{1,3}}', '/N/{rest:.*}'],
    prefixes: ['/N', '/N/', '/N/{group}'],
    routes: [
      'R.HandleFunc(P, H).Methods("M")',
      'R.Handle(P, H)',
      'R.Methods(http.MethodTITLE).Path(P).Name("N").HandlerFunc(H)',
      'R.Methods("M").Subrouter().Handle(P, H)',
      'R.PathPrefix("/N/").Handler(H).Methods("M")',
    ],
    groups: ['{ r := R.PathPrefix(P).Subrouter(); BODY }'],
  },
};

const SUPPORT = `
var _ = fmt.Sprint
func plain(id int) http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, id) } }
func pass(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
type wrapper struct{ next http.Handler }
func (h wrapper) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.next.ServeHTTP(w, r) }
`;

/** Ways to say the same: a statement, and what it needs declared in another file. */
const PLACES = [
  ['BODY', ''],
  ['addN(r)', 'func addN(r TYPE) { BODY }'],
  ['(&partN{router: r}).add()', 'type partN struct{ router TYPE }\nfunc (p *partN) add() { r := p.router; BODY }'],
  ['for _, add := range []func(TYPE){func(r TYPE) { BODY }} { add(r) }', ''],
  ['for _, row := range []struct{ on bool; add func(TYPE) }{{true, func(r TYPE) { BODY }}} { row.add(r) }', ''],
  ['if err := tryN(r); err != nil { panic(err) }', 'func tryN(r TYPE) (err error) { BODY; return }'],
  ['switch mode := "on"; mode { case "off": break; default: BODY }', ''],
];
const SPELLINGS = [
  ['"PATH"', ''],
  ['pathN', 'const pathN = "" + "PATH"'],
  ['pathN.text', 'var pathN = struct{ text string }{text: "PATH"}'],
];

function steps(router) {
  const common = { place: pick(...PLACES), spelling: pick(...SPELLINGS), method: pick(...METHODS) };
  return fc.letrec((tie) => ({
    step: fc.oneof(
      { maxDepth: 3 },
      fc.record({ ...common, form: pick(...router.routes), path: pick(...router.paths) }),
      fc.record({ ...common, form: pick(...router.groups), path: pick(...router.prefixes), body: tie('steps') }),
    ),
    steps: fc.array(tie('step'), { minLength: 1, maxLength: 3 }),
  })).steps;
}

function program(router, tree, name: string) {
  const declarations: string[] = [];
  const handlers: string[] = [];
  let count = 0;
  const write = ({ place, spelling, method, form, path, body }) => {
    const id = String(++count);
    const inner = body?.map(write).join('; ');
    if (!body) handlers.push(id);
    const words = { R: 'r', P: spelling[0], H: `handler(${id})`, M: method, TITLE: title(method) };
    const statement = form.replace(/\b[RPHM]\b|TITLE/g, (word) => words[word]);
    const fill = (text: string) =>
      text
        .replace('BODY', statement)
        .replaceAll('PATH', path)
        .replace(/(?<=[a-z/"])N\b/g, `n${id}x`)
        .replaceAll('TYPE', router.type)
        .replace('BODY', inner);
    declarations.push(fill(place[1]), fill(spelling[1]));
    return fill(place[0]);
  };
  const body = tree.map(write).join('\n');
  const header = `package ${name}\n\nimport (\n${['fmt', 'net/http', ...router.imports].map((path) => `\t"${path}"\n`).join('')})\n`;
  const files = {
    [`${name}/build.go`]: `${header}var _ = fmt.Sprint\nfunc Build() http.Handler {\napp := ${router.create}\nr := app${router.root ?? ''}\n${body}\nreturn app\n}\n`,
    [`${name}/parts.go`]: `${header}${SUPPORT}var _ ${router.type}\nvar handler = ${router.handler}\n${declarations.join('\n')}\n`,
  };
  return { name, files, handlers };
}

function prober(requests: [name: string, routes: string[]][]) {
  return `package main
import ("encoding/json"; "net/http"; "net/http/httptest"; "os"; "strings"
${requests.map(([name]) => `"site/${name}"`).join('\n')}
)
func probe(app http.Handler, routes ...string) (answers []string) {
	for _, route := range routes {
		method, path, _ := strings.Cut(route, " ")
		response := httptest.NewRecorder()
		app.ServeHTTP(response, httptest.NewRequest(method, path, nil))
		answers = append(answers, response.Body.String())
	}
	return
}
func main() {
	json.NewEncoder(os.Stdout).Encode([][]string{
${requests.map(([name, routes]) => `probe(${[`${name}.Build()`, ...routes.map((route) => JSON.stringify(route))].join(', ')}),`).join('\n')}
	})
}`;
}

test.each(Object.entries(ROUTERS))(
  '%s',
  async (_, router) => {
    const trees = fc.sample(steps(router), { seed: 20261229, numRuns: 20 });
    const programs = trees.map((tree, index) => program(router, tree, `p${index}`));
    const requests: [string, string[]][] = [];
    for (const { name, files } of programs) {
      const main = `package main\nimport "net/http"\nimport "site/${name}"\nfunc main() { http.ListenAndServe("", ${name}.Build()) }\n`;
      const table = await routesOf({ 'main.go': main, 'go.mod': 'module site\n', ...files });
      expect(
        table.filter((line) => !/^[A-Z]+ \/\S*$/.test(line)),
        Object.values(files).join('\n'),
      ).toEqual([]);
      const concrete = (route: string) =>
        route
          .replace('ALL', 'PATCH')
          .replace(/\{\w+:path\}/, 'a/b')
          .replace(/\{\w+\}/g, '7');
      requests.push([name, table.map(concrete)]);
    }

    const { root, write } = folder();
    const site = join(root, 'src/site');
    for (const { files } of programs) folder(files, site);
    // With a go.mod, `chi/v5` finds a folder `chi` that is at that version.
    write({ 'src/site/main.go': prober(requests), 'src/site/go.mod': 'module site\n\ngo 1.22\n' });
    const GOPATH = `${root}:${process.env.GOPATH ?? '/usr/share/gocode'}`;
    const env = {
      ...process.env,
      GOPATH,
      GO111MODULE: 'off',
      GODEBUG: 'httpmuxgo121=0',
      GIN_MODE: 'release',
      CGO_ENABLED: '0',
    };
    const answers = JSON.parse(execFileSync('go', ['run', '.'], { cwd: site, env, encoding: 'utf8', stdio: 'pipe' }));

    for (const [index, { files, handlers }] of programs.entries())
      expect(answers[index]?.sort(), [...Object.values(files), ...requests[index][1]].join('\n')).toEqual(
        handlers.sort(),
      );
  },
  600_000,
);
