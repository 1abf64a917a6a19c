import { isRecord, uniqueBy } from '../../support/collections.js';
import type { Call, Expression, Lines, ModuleSummary, Statement } from './summary.js';
import { lastName, nameIn, walk } from './walk.js';

/** A file that code names without importing it. Plain JSON. */
export interface Mention extends Lines {
  /**
   * - `file`: a string that ends like a file's name
   * - `path`: a string that is used as the path of a file or a folder
   * - `template`: what is rendered
   * - `module`: what a call loads
   * - `name`: a string that may be a module's name, as in a framework's settings
   * - `plugins`: the entry points that manifests declare
   */
  kind: 'file' | 'path' | 'template' | 'module' | 'name' | 'plugins';
  /** With `*` for each part that only the running program knows. */
  text: string;
}

/** How a language's code loads other code, besides importing it. */
export interface LoadingRules {
  /** The calls that load the module which an argument names. */
  loaders?: RegExp;
  /** The calls that list the entry points of installed packages. */
  pluginFinders?: RegExp;
  /** Strings that may name a module wherever they stand. */
  moduleName?: RegExp;
  /** The folder that a package reads by itself, by the package's name. */
  packageFolders?: ReadonlyMap<string, string>;
  /** What directives in a file's comments name. A summary has no comments. */
  mentionsInComments?(text: string): Mention[];
  /** The comments that packages read from the source as the server runs. */
  servedComments?(text: string): string[];
  /** A module's name as a path without extension. */
  modulePath(name: string): string;
  /** The specifiers that a word of a command or a setting may stand for, likeliest first. */
  specifiersOf(word: string, previous?: string): string[];
}

const LONGEST_TEXT = 200;
const MOST_LOOK_UPS = 6;
const ENDS_LIKE_FILE = /[\w*}]\.[a-z][a-z\d]{0,9}$|\{\.\w+[\w,.]*\}$|(^|\/)\.[a-z][\w.-]*$/i;
/** Calls whose result is their arguments, joined into a path. */
const JOINS = /^([Jj]oin|resolve|joinpath|(Pure)?Path|normalize|(abs|real|norm)path|fileURLToPath|pathToFileURL|str)$/;
/** A function that is called just `path` takes that of a URL. */
const TAKES_PATH =
  /file|dir|folder|(?<!^(re_)?)path|path.|glob|static|stream|^(open|walk|scandir|load|read\w*|configure|fork|Worker|URL|Piscina)$/i;
const TAKES_COMMAND = /^(exec\w*|spawn\w*|run|system|Popen|call|check_\w+|create_subprocess_\w+|Command\w*)$/;
const TAKES_TEMPLATE = /render|template|^view$/i;
const HOLDS_PATH = /(dir|directory|folder|path|root|cwd|location|filename)s?$/i;
/** Starts a path from the very folder of the file that names it. */
export const OWN_FOLDER = '<here>';
/** Compiled code runs in another folder than its source, so only `__file__` tells the exact place. */
const PLACES = new Map([
  ['__file__', `${OWN_FOLDER}/_`],
  ['__filename', './_'],
  ['__dirname', '.'],
  ['cwd', '.'],
  ['getcwd', '.'],
]);

export function mentionsIn({ body }: ModuleSummary, rules?: LoadingRules): Mention[] {
  const finder = new MentionFinder(rules, constantsIn(body));
  finder.visit(body, { line: 1, endLine: 1 }, 'file');
  return uniqueBy(finder.found, (mention) => JSON.stringify(mention));
}

/** The names that have one value in the whole file. */
function constantsIn(body: readonly Statement[]): Map<string, Expression | undefined> {
  const values = new Map<string, Expression | undefined>();
  walk(body, ({ target, value, kind }) => {
    const name = isRecord(target) ? nameIn(target as Expression) : undefined;
    if (name !== undefined)
      values.set(name, kind === 'declare' && !values.has(name) ? (value as Expression) : undefined);
  });
  return values;
}

class MentionFinder {
  readonly found: Mention[] = [];

  constructor(
    private readonly rules: LoadingRules | undefined,
    private readonly constants: ReadonlyMap<string, Expression | undefined>,
  ) {}

  /** `use` is what a string at this place is taken for. */
  visit(part: unknown, around: Lines, use: 'file' | 'path' | 'command'): void {
    if (Array.isArray(part)) return part.forEach((item) => this.visit(item, around, use));
    if (!isRecord(part)) return;
    const lines = typeof part.endLine === 'number' ? (part as unknown as Lines) : around;
    const node = part as Expression;
    if (node.kind === 'dynamicImport') return this.load(node.from, lines);
    if (node.kind === 'call') return this.call(node, use);
    if (isText(node) || (node.kind === 'name' && use !== 'file')) {
      const isJoined = node.kind === 'binary' && node.operator === '/';
      this.text(this.spell(node), lines, isJoined ? 'path' : use);
      return this.inside(node, lines);
    }
    const inner = holdsPath(part) ? 'path' : node.kind === 'list' || node.kind === 'conditional' ? use : 'file';
    for (const [key, child] of Object.entries(part)) this.visit(child, lines, key === 'key' ? 'file' : inner);
  }

  private call(node: Call, use: 'file' | 'path' | 'command'): void {
    // In `require('morgan')('dev')`, the outer call is no `require`.
    const name = node.callee.kind === 'call' ? '' : (lastName(node) ?? '');
    const [first] = node.args;
    if (this.rules?.pluginFinders?.test(name)) this.add('plugins', '', node);
    if (first && first.kind !== 'spread' && this.rules?.loaders?.test(name)) return this.load(first, node);
    if (isJoin(node)) {
      this.text(this.spell(node), node, use === 'command' ? use : 'path');
      return this.inside(node, node);
    }
    if (TAKES_TEMPLATE.test(name)) this.template(node);
    this.visit([node.callee, node.keywords], node, 'file');
    this.visit(node.args, node, TAKES_COMMAND.test(name) ? 'command' : TAKES_PATH.test(name) ? 'path' : 'file');
  }

  /** Some frameworks take the request first, so the name is the first of two arguments that says anything. */
  private template({ args, keywords = [], ...lines }: Call): void {
    const named = keywords.filter(({ name }) => /name|template/.test(name ?? '')).map(({ value }) => value);
    const texts = [...named, ...args.slice(0, 2)].map((argument) => this.spell(argument as Expression));
    const text = texts.find((candidate) => /\w/.test(candidate)) ?? texts[0];
    if (text !== undefined && !/\s/.test(text)) this.add('template', text, lines);
  }

  private load(specifier: Expression, lines: Lines): void {
    const text = this.spell(specifier);
    this.add('module', text, lines);
    this.inside(specifier, lines);
  }

  /** The code in a string's parts. The strings among them have been spelt with the whole. */
  private inside(node: Expression, lines: Lines): void {
    for (const part of partsOf(node)) {
      if (isText(part) || isJoin(part)) this.inside(part, lines);
      else this.visit(part, lines, 'file');
    }
  }

  private text(text: string, lines: Lines, use: 'file' | 'path' | 'command'): void {
    if (use === 'command') return text.split(/\s+/).forEach((word) => this.text(word, lines, 'file'));
    if (/\s|^\w+:\/\//.test(text) || !/\w/.test(text)) return;
    // A member by a computed name still tells its module.
    const name = text.replace(/\*$/, '_');
    if (this.rules?.moduleName?.test(name)) this.add('name', name, lines);
    const isOwnPlace = /^\.\.?\//.test(text);
    if (use === 'path' || isOwnPlace) this.add('path', text, lines);
    else if (ENDS_LIKE_FILE.test(text) || text.includes('**/')) this.add('file', text, lines);
  }

  private add(kind: Mention['kind'], text: string, { line, endLine }: Lines): void {
    if (text.length < LONGEST_TEXT) this.found.push({ kind, text, line, endLine });
  }

  private spell(node: Expression, lookUps = MOST_LOOK_UPS): string {
    const spelt = (): string[] => partsOf(node).map((part) => this.spell(part, lookUps));
    if (node.kind === 'literal') return typeof node.value === 'string' ? node.value.slice(0, LONGEST_TEXT) : '*';
    const place = PLACES.get(lastName(node) ?? '');
    if (place !== undefined) return place;
    if (node.kind === 'member' && nameIn(node.object) === 'import.meta') return node.name === 'dirname' ? '.' : './_';
    const above = folderAbove(node);
    if (above) return this.spell(above.path, lookUps) + '/..'.repeat(above.levels);
    if (node.kind === 'name') {
      const value = lookUps > 0 ? this.constants.get(node.name) : undefined;
      return value ? this.spell(value, lookUps - 1).slice(0, LONGEST_TEXT) : '*';
    }
    if (isJoin(node) || (node.kind === 'binary' && node.operator === '/')) return spelt().join('/');
    return isText(node) ? spelt().join('') : '*';
  }
}

function isText(node: Expression): boolean {
  if (node.kind === 'binary') return node.operator === '+' || node.operator === '/';
  return node.kind === 'literal' || node.kind === 'template';
}

/** `dirname(path)`, `path.parent` and `path.parents[1]`. */
function folderAbove(node: Expression): { path: Expression; levels: number } | undefined {
  if (node.kind === 'member' && node.name === 'parent') return { path: node.object, levels: 1 };
  if (node.kind === 'call' && lastName(node) === 'dirname' && node.args[0])
    return { path: node.args[0] as Expression, levels: 1 };
  if (node.kind !== 'index' || node.object.kind !== 'member' || node.object.name !== 'parents') return undefined;
  const level = node.index.kind === 'literal' ? Number(node.index.value) : NaN;
  return level >= 0 && level < MOST_LOOK_UPS ? { path: node.object.object, levels: level + 1 } : undefined;
}

/** `path.join(a, b)` and `Path(a)`, but neither `list.join(', ')` nor `Promise.resolve(x)`. */
function isJoin(node: Expression): boolean {
  if (node.kind !== 'call' || !JOINS.test(lastName(node) ?? '')) return false;
  const { callee } = node;
  if (callee.kind !== 'member' || callee.name === 'joinpath' || node.args.length === 0) return true;
  return /path|posix|url/i.test(lastName(callee.object) ?? '');
}

function partsOf(node: Expression): Expression[] {
  if (node.kind === 'template') return node.parts;
  if (node.kind === 'binary') return [node.left, node.right];
  if (node.kind !== 'call') return [];
  const { callee, args } = node;
  const isMethod = callee.kind === 'member' && (callee.name === 'joinpath' || args.length === 0);
  return [...(isMethod ? [callee.object] : []), ...args.map((part) => (part.kind === 'spread' ? part.value : part))];
}

/** A variable, property or keyword argument with a name such as `directory`. */
function holdsPath({ target, key, name, value }: Record<string, unknown>): boolean {
  const label = isRecord(target) ? target.name : isRecord(key) ? key.value : name;
  return value !== undefined && typeof label === 'string' && HOLDS_PATH.test(label);
}
