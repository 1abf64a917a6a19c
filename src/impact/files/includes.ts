import { posix } from 'node:path';
import { nameOf } from '../../repo/paths.js';
import { readSource, type Tree } from '../../repo/tree.js';
import { ifUnreadable } from '../../support/errors.js';
import { stemOf } from './path-pattern.js';

const TEMPLATE = /(^|\/)(templates?|views?)\/|\.(ejs|pug|hbs|handlebars|njk|jinja2?|j2|liquid|mustache|tmpl|gohtml)$/;
const TEMPLATE_FOLDER = /^(.*?\/)?(templates?|views?)\//;
const INCLUDE = /(include|extends|import|partial|layout|render|template|\{\{[~#]*>)([^\n]{0,200})/g;
/** `{% include name %}` and `include(name)`. */
const COMPUTED_INCLUDE =
  /\{%-?\s*(include|extends)\s+([^'"\s]|(['"])[^'"\n]*\3\s*[~+|%]\s*\w)|\binclude\(\s*[^'"\s]|\{\{[~#]*>\s*\(/;
const BINARY = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|pdf|zip|gz|mp[34]|wasm|db|sqlite3?)$/i;

/** A compiler's settings refer to those of the tests so that editors find them, and inherit nothing from them. */
export const REFERENCE_TO_TESTS = /"path"\s*:\s*"[^"]*\.(spec|test|e2e)\.json"/g;

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path);
}

/** The files that could include this one: those of its type, and those in its folder of templates. */
export function possibleIncluders(tree: Tree, path: string): string[] {
  if (BINARY.test(path)) return [];
  const [extension, folder] = [posix.extname(path), TEMPLATE_FOLDER.exec(path)?.[0]];
  const isAlike = (file: string): boolean =>
    (extension !== '' && file.endsWith(extension)) || (folder !== undefined && file.startsWith(folder));
  return tree.list().filter((file) => file !== path && isAlike(file) && !BINARY.test(file));
}

/** Says whether a template, or another file that is no code, names a file to take it in. */
export function includesIn(tree: Tree, includer: string): (path: string) => boolean {
  const text = smallText(tree, includer).replace(REFERENCE_TO_TESTS, '');
  if (COMPUTED_INCLUDE.test(text)) return () => true;
  const names = new Set(text.split(/[^\w.-]+/));
  const stems = new Set([...text.matchAll(INCLUDE)].flatMap(([, , rest = '']) => rest.split(/[^\w-]+/)));
  return (path) => names.has(nameOf(path)) || stems.has(stemOf(nameOf(path)));
}

/** Empty for a file that is too large to be a template or a script. */
export function smallText(tree: Tree, path: string): string {
  try {
    const text = readSource(tree, path) ?? '';
    return text.length > 1024 * 1024 || text.includes('\0') ? '' : text;
  } catch (error) {
    return ifUnreadable('')(error);
  }
}
