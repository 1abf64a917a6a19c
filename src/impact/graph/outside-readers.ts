// Members are also read by name from outside the code: by a template, and by a schema that is filled from an object.
import { readSourceIfSmall, type Tree } from '../../repo/tree.js';
import { groupBy } from '../../support/collections.js';
import { once } from '../../support/once.js';
import { isTemplate } from '../files/includes.js';
import type { SymbolGraph } from './graph.js';
import type { Sym } from './symbols.js';

const MARKUP = /\.(html?|txt|xml|ejs|pug|hbs|handlebars|njk|jinja2?|j2|liquid|mustache|tmpl|gohtml)$/;
/** Where a template has code. Pug has it anywhere. */
const CODE = /\{\{[^]{0,2000}?\}\}|\{%[^]{0,2000}?%\}|<%[^]{0,2000}?%>/g;

/** The names that follow a dot in the code of the repository's templates. */
export function namesInTemplates(tree: Tree): Set<string> {
  const templates = tree.list().filter((path) => MARKUP.test(path) && isTemplate(path));
  return new Set(
    templates.flatMap((path) => {
      const text = readSourceIfSmall(tree, path);
      const code = path.endsWith('.pug') ? text : (text.match(CODE) ?? []).join(' ');
      return code.match(/(?<=\.)[A-Za-z_]\w*/g) ?? [];
    }),
  );
}

export class OutsideReaders {
  private readonly methods = once(() =>
    groupBy(
      this.graph.symbols.filter(
        ({ unit, owner }) => unit.kind === 'method' && !unit.sites && owner?.unit.kind === 'class',
      ),
      ({ name }) => name,
    ),
  );
  private readonly inTemplates = once(() => [...this.templateNames()].filter((name) => this.methods().has(name)));

  constructor(
    private readonly graph: SymbolGraph,
    private readonly templateNames: () => ReadonlySet<string>,
  ) {}

  /** The guesses that a symbol makes through what it renders or declares. */
  guessesOf(symbol: Sym): readonly string[] {
    const { renders, schemaBases } = symbol.file.traits.library ?? {};
    const { kind } = symbol.unit;
    if (kind === 'field' && renders?.test(symbol.name)) return this.inTemplates();
    if (kind === 'field' && schemaBases && symbol.owner) {
      const isGetter = this.methods()
        .get(symbol.name)
        ?.some(({ unit }) => unit.getter);
      const isSchema =
        isGetter && this.graph.hierarchy.foreignBasesOf(symbol.owner).some((base) => schemaBases.test(base));
      return isSchema ? [symbol.name] : [];
    }
    return symbol.unit.renders ? this.inTemplates() : [];
  }
}
