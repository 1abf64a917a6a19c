import { expect, test } from 'vitest';
import { family, selectedBy, type Edits } from './support.js';

const HANDLER = '(w http.ResponseWriter, r *http.Request)';
const FILES = {
  'featuremap.yaml': 'entry: main.go\n',
  'go.mod': 'module shop\n\ngo 1.22\n\nrequire (\n\texample.com/money v1.0.0\n)\n',
  'main.go': `package main
import ("net/http"; "shop/api"; "shop/store")
func main() {
	db, err := store.Open("shop.db")
	if err != nil { panic(err) }
	http.ListenAndServe(":80", api.New(db))
}`,
  'api/api.go': `package api
import ("net/http"; "shop/store")
type Toys interface{ AllToys() []string }
type server struct { db *store.DB; toys Toys }
func New(db *store.DB) http.Handler {
	s := &server{db: db, toys: db}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /pets", s.addPet)
	mux.HandleFunc("GET /toys", s.listToys)
	mux.Handle("GET /admin", guard(http.HandlerFunc(admin)))
	return logged(mux)
}
func admin${HANDLER} { w.Write([]byte("admin")) }
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func${HANDLER} { if r.Header.Get("key") != "" { next.ServeHTTP(w, r) } })
}
func logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func${HANDLER} { w.Header().Set("Seen", "yes"); next.ServeHTTP(w, r) })
}`,
  'api/pets.go': `package api
import ("encoding/json"; "net/http"; "shop/text-tools"; "shop/store")
func (s *server) addPet${HANDLER} {
	var pet store.Pet
	json.NewDecoder(r.Body).Decode(&pet)
	s.db.SavePet(words.Slug(pet.Name))
}`,
  'api/toys.go': `package api
import ("encoding/json"; "net/http"; "example.com/money")
func (s *server) listToys${HANDLER} { json.NewEncoder(w).Encode(money.Price(s.toys.AllToys(), limit)) }`,
  'api/limits.go': 'package api\nconst limit = 10\n',
  'store/store.go': `package store
type DB struct{ name string }
type Owner struct { Phone string \`json:"phone"\` }
type Pet struct {
	Name  string \`json:"name"\`
	Owner Owner  \`json:"owner"\`
}
func (Pet) Len() int { return 3 }
func Open(name string) (*DB, error) { return &DB{name: name + "?fast"}, nil }`,
  'store/queries.go': `package store
func (db *DB) SavePet(name string) { println("insert", name) }
func (db *DB) AllToys() []string { return []string{"ball"} }
func Unused() int { return 1 }`,
  'store/store_test.go': 'package store\nfunc helper() int { return 1 }\n',
  'text-tools/slug.go': 'package words\nfunc Slug(text string) string { return text + "-" }\n',
  'cmd/tool/main.go': 'package main\nfunc main() { println("tool") }\n',
  ...family('F01', ['POST /pets']),
  ...family('F02', ['GET /toys']),
  ...family('F03', ['GET /admin']),
};

test.each<[string, Edits, string]>([
  ['a handler that is a method', { 'api/pets.go': ['pet.Name', 'pet.Name + "x"'] }, 'F01'],
  ['a method in another file than its type', { 'store/queries.go': ['"insert"', '"upsert"'] }, 'F01'],
  ['a method behind an interface', { 'store/queries.go': ['"ball"', '"bone"'] }, 'F02'],
  ['a constant in another file of the package', { 'api/limits.go': ['10', '20'] }, 'F02'],
  ['a package that is not named after its folder', { 'text-tools/slug.go': ['"-"', '"_"'] }, 'F01'],
  ["a field's tag", { 'store/store.go': ['json:"name"', 'json:"title"'] }, 'F01'],
  ['that of a nested struct', { 'store/store.go': ['json:"phone"', 'json:"tel"'] }, 'F01'],
  ["one route's middleware", { 'api/api.go': ['"key"', '"token"'] }, 'F03'],
  ['middleware around the router', { 'api/api.go': ['"yes"', '"no"'] }, 'all'],
  ['start-up', { 'store/store.go': ['?fast', '?slow'] }, 'all'],
  ['a new route', { 'api/api.go': ['\treturn logged', '\tmux.HandleFunc("GET /new", admin)\n\treturn logged'] }, ''],
  ['a module that one route uses', { 'go.mod': ['v1.0.0', 'v1.1.0'] }, 'F02'],
  ["a method that only a package's interface may call", { 'store/store.go': ['return 3', 'return 4'] }, 'F01'],
  ['a function that nothing calls', { 'store/queries.go': ['return 1', 'return 2'] }, ''],
  ['a test', { 'store/store_test.go': ['return 1', 'return 2'] }, ''],
  ['another command', { 'cmd/tool/main.go': ['"tool"', '"other"'] }, ''],
  ['a comment', { 'api/limits.go': ['const', '// Per page.\nconst'] }, ''],
])('Go: %s', async (_, edits, expected) => {
  expect((await selectedBy(FILES, edits)).replaceAll('?', '')).toBe(expected);
});
