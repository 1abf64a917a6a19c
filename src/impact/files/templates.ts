import { posix } from 'node:path';
import { nameOf } from '../../repo/paths.js';
import type { Tree } from '../../repo/tree.js';
import { getOrCreate } from '../../support/collections.js';
import { once } from '../../support/once.js';
import { includesIn, isTemplate, smallText } from './includes.js';
import { stemOf } from './path-pattern.js';

const MARKUP = /\.(html?|txt|xml|ejs|pug|hbs|handlebars|njk|jinja2?|j2|liquid|mustache|tmpl|gohtml)$/;
/** Where a template has code. Pug has it anywhere. */
const CODE = /\{\{[^]{0,2000}?\}\}|\{%[^]{0,2000}?%\}|<%[^]{0,2000}?%>/g;
/** An engine may put these around a template that does not name them. */
const LAYOUT = /layout/i;

/** What the repository's templates read of the objects that they are given. */
export class Templates {
  private readonly paths = once(() => this.tree.list().filter((path) => MARKUP.test(path) && isTemplate(path)));
  private readonly included = new Map<string, string[]>();
  private readonly members = new Map<string, string[]>();

  constructor(private readonly tree: Tree) {}

  /** The names that follow a dot in a template and in all that it takes in. A name that fits none may mean any. */
  membersReadBy(name: string): Set<string> {
    const named = this.paths().filter((path) => stemOf(nameOf(path)) === stemOf(posix.basename(name)));
    const rendered = new Set(named.length > 0 ? [...named, ...this.paths().filter(isLayout)] : this.paths());
    if (named.length > 0) for (const path of rendered) for (const part of this.includedBy(path)) rendered.add(part);
    return new Set([...rendered].flatMap((path) => this.membersIn(path)));
  }

  private includedBy(path: string): string[] {
    return getOrCreate(this.included, path, () => this.paths().filter(includesIn(this.tree, path)));
  }

  private membersIn(path: string): string[] {
    return getOrCreate(this.members, path, () => {
      const text = smallText(this.tree, path);
      const code = path.endsWith('.pug') ? text : (text.match(CODE) ?? []).join(' ');
      return code.match(/(?<=\.)[A-Za-z_]\w*/g) ?? [];
    });
  }
}

function isLayout(path: string): boolean {
  return LAYOUT.test(path);
}
