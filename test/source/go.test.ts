import { expect, test } from 'vitest';
import { findServers } from '../../src/source/find-servers.js';
import { loadRoutes } from '../../src/source/load-routes.js';
import { memoryWorkspace } from '../support/repository.js';
import { routesOf, type RouteCase } from '../support/routes.js';

const IMPORTS: Record<string, string> = {
  http: 'net/http',
  os: 'os',
  flag: 'flag',
  gin: 'github.com/gin-gonic/gin',
  chi: 'github.com/go-chi/chi/v5',
  mux: 'github.com/gorilla/mux',
  cobra: 'github.com/spf13/cobra',
  fx: 'go.uber.org/fx',
  yaml: 'gopkg.in/yaml.v3',
  api: 'shop/api',
};

/** A file whose code starts on line 3, and that imports what it uses. */
function go(code: string, name = 'main') {
  const used = Object.keys(IMPORTS).filter((key) => new RegExp(`\\b${key}\\.[A-Z]`).test(code));
  return `package ${name}\nimport (${used.map((key) => `"${IMPORTS[key]}"`).join('; ')})${code}\n`;
}

const CASES: RouteCase[] = [
  [
    'an inner mux gains no prefix unless it is stripped, and serves only what reaches it',
    {
      'main.go': go(`
        func logged(next http.Handler) http.Handler {
          return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
        }
        func main() {
          inner := http.NewServeMux()
          inner.HandleFunc("GET /v1/pets/{id}", show)
          inner.HandleFunc("GET /elsewhere", show)
          http.Handle("/v1/", logged(inner))
          http.Handle("/old/", http.StripPrefix("/old", inner))
          http.HandleFunc("GET example.com/{$}", show)
          http.HandleFunc("/files/", show)
          http.ListenAndServe(":80", nil)
        }`),
      'show.go': go('\nfunc show(w http.ResponseWriter, r *http.Request) {}'),
    },
    ['GET /', 'ALL /files/{path:path}', 'GET /old/elsewhere', 'GET /old/v1/pets/{id}', 'GET /v1/pets/{id}'],
  ],
  [
    'settings give defaults and conditions, and a failure gives neither',
    {
      'main.go': go(`
        type Config struct {
          Version string \`default:"/v2"\`
          Metrics bool
          Debug   bool
        }
        var prefix string
        func main() {
          flag.StringVar(&prefix, "prefix", "/api", "")
          config := Config{Debug: false}
          r := gin.New()
          if err := yaml.Unmarshal(nil, &config); err != nil { return }
          g := r.Group(os.Getenv("BASE") + prefix + config.Version)
          g.GET("pets", func(*gin.Context) {})
          if config.Metrics { g.GET("metrics", func(*gin.Context) {}) }
          if config.Debug { g.GET("debug", func(*gin.Context) {}) }
        }`),
    },
    ['GET /api/v2/debug conditional', 'GET /api/v2/metrics conditional', 'GET /api/v2/pets'],
  ],
  [
    'a table of routes, an embedded router, and a package that registers itself',
    {
      'main.go': go(`
        type Server struct{ *mux.Router }
        func main() {
          s := &Server{mux.NewRouter()}
          for _, route := range api.All {
            switch route.Method {
            case "GET", "PUT":
              s.Handle(route.Path, route.Run).Methods(route.Method)
            default:
              s.PathPrefix(route.Path).Handler(route.Run)
            }
          }
        }`),
      'api/table.go': go(
        `
        type Route struct { Method, Path string; Run http.HandlerFunc }
        type Routes []Route
        var All = Routes{{"GET", "/pets/{id:[0-9]+}", show}, {Method: "", Path: "/files/", Run: show}}
        func show(w http.ResponseWriter, r *http.Request) {}`,
        'api',
      ),
      'api/toys.go': go('\nfunc init() { All = append(All, Route{http.MethodPut, "/toys", show}) }', 'api'),
    },
    ['ALL /files/{path:path}', 'GET /pets/{id}', 'PUT /toys'],
  ],
  [
    'a prefix that ends in a catch-all, and a table of structs that have no name',
    {
      'main.go': go(`
        func main() {
          r := mux.NewRouter()
          for _, row := range []struct{ path string; run http.HandlerFunc }{{"/raw/{rest:.*}", http.NotFound}} {
            r.PathPrefix(row.path).Handler(row.run)
          }
        }`),
    },
    ['ALL /raw/{rest:path}'],
  ],
  [
    "a command line's callback, and an object that only its type tells of",
    {
      'main.go': go(`
        var serve = &cobra.Command{Run: func(*cobra.Command, []string) { start(load()) }}
        func load() *Pets { return cobra.Anything() }
        func start(pets *Pets) {
          r := chi.NewRouter()
          r.Route("/pets", pets.Routes)
        }
        func main() {
          root := &cobra.Command{}
          root.AddCommand(serve)
          root.Execute()
        }`),
      'pets.go': go(`
        type Pets struct{}
        func (p *Pets) Routes(r chi.Router) { r.Get("/{id}", p.show) }
        func (p *Pets) show(w http.ResponseWriter, r *http.Request) {}`),
    },
    ['GET /pets/{id}'],
  ],
  [
    'an injector calls the providers of what it invokes',
    {
      'main.go': go(`
        type Pets struct{ group *gin.RouterGroup }
        func newEngine() *gin.Engine { return gin.New() }
        func newPets(engine *gin.Engine) (*Pets, error) { return &Pets{engine.Group("/pets")}, nil }
        var module = fx.Options(fx.Invoke(func(pets *Pets) { pets.group.GET("", func(*gin.Context) {}) }))
        func main() { fx.New(module, fx.Provide(newPets, newEngine)).Run() }`),
    },
    ['GET /pets'],
  ],
  [
    'a registration that start-up is not seen to reach is unresolved',
    {
      'main.go': go(`
        type Controller interface{ Register(r chi.Router) }
        type Pets struct{}
        func (Pets) Register(r chi.Router) { r.Get("/pets", func(http.ResponseWriter, *http.Request) {}) }
        func main() {
          r := chi.NewRouter()
          r.Get("/health", nil)
          r.Mount("/plugin", plugins[os.Args[1]])
        }
        var plugins map[string]http.Handler`),
    },
    [
      'GET /health',
      '? main.go:5 start-up was not seen to reach this registration, so its routes are not listed',
      '? main.go:9 the mounted handler is not known: it comes from os.Args',
    ],
  ],
];

test.each(CASES)('%s', async (_, files, expected) => {
  expect(await routesOf({ ...files, 'go.mod': 'module shop\n' })).toEqual(expected);
});

const SERVER = {
  'go.mod': 'module shop\n',
  'cmd/tool/main.go': go('\nfunc main() {}'),
  'cmd/shop/main.go': go('\nfunc main() { http.ListenAndServe("", api.New()) }'),
  'api/new.go': go(
    '\nfunc New() http.Handler { r := chi.NewRouter(); r.Get("/a", nil); r.Get("/b", nil); return r }',
    'api',
  ),
};
const express = (paths: string[]) =>
  `const app = require('express')();${paths.map((path) => `app.get('${path}', () => {});`).join('')}`;

test('the entry is the command that starts the server', async () => {
  expect(await findServers(await memoryWorkspace(SERVER))).toEqual([{ entry: 'cmd/shop/main.go', framework: 'chi' }]);
});

test("it gives way to a project's other server where that is configured or no smaller", async () => {
  const entryOf = async (files: object) => (await loadRoutes(await memoryWorkspace({ ...SERVER, ...files }))).entry;
  expect(await entryOf({ 'app.js': express(['/a', '/b']) })).toBe('app.js');
  expect(await entryOf({ 'app.js': express(['/a']), 'featuremap.yaml': '{}' })).toBe('app.js');
  await expect(entryOf({ 'app.js': express(['/a']) })).rejects.toThrow('found 2 servers');
});

test("the root of chi's subrouter answers with a slash and without", async () => {
  const code =
    '\nfunc main() { r := chi.NewRouter(); r.Route("/a", func(r chi.Router) { r.Get("/", nil); r.Get("/b/", nil) }) }';
  const { routes } = await loadRoutes(await memoryWorkspace({ 'main.go': go(code) }));
  expect(routes.map(({ path, eitherSlash }) => [path, eitherSlash])).toEqual([
    ['/a/', true],
    ['/a/b/', undefined],
  ]);
});
