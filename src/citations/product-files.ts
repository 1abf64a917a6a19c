/** The extensions of program text, a list for each group of languages that share a project. */
const LANGUAGES = [
  'js jsx mjs cjs ts tsx mts cts vue svelte astro',
  'py',
  'go templ',
  'rs',
  'rb erb haml slim',
  'php twig',
  'java kt kts scala',
  'swift m mm',
  'cs cshtml razor xaml',
  'c cc cpp h hpp',
  'ex exs heex',
  'dart',
  'lua',
  'gd',
].map((list) => list.split(' '));
const SHELL_SCRIPTS = ['sh', 'bash', 'zsh', 'ps1'];
const MARKUP = 'html htm jinja jinja2 j2 njk hbs ejs pug liquid tmpl gohtml mdx xml json'.split(' ');

const NOT_PRODUCT =
  /(?:^|\/)(?:\.[^/]+|node_modules|vendor|dist|skills|tests?|__tests__|__mocks__|e2e|cypress|playwright|fixtures?|testdata)\/|[._-](?:test|spec|cy|stories|min)\.\w+$|(?:^|\/)(?:test_[^/]*|[^/]*lock\.json)$/;

export function extensionOf(path: string): string {
  return /[^/.]\.(\w+)$/.exec(path)?.[1] ?? '';
}

/** The extensions of the file's language. Undefined for a file that is no program text, or a shell script. */
export function kindredExtensions(path: string): readonly string[] | undefined {
  return LANGUAGES.find((extensions) => extensions.includes(extensionOf(path)));
}

export function isProgramText(path: string): boolean {
  return kindredExtensions(path) !== undefined || SHELL_SCRIPTS.includes(extensionOf(path));
}

/** Code or markup that users run, as opposed to tests, tools' folders and copies. */
export function isProductSource(path: string): boolean {
  return (kindredExtensions(path) !== undefined || MARKUP.includes(extensionOf(path))) && !NOT_PRODUCT.test(path);
}
