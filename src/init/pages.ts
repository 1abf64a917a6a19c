import type { Heading, InlineCode, ListItem, PhrasingContent, RootContent } from 'mdast';
import { nameOf } from '../repo/paths.js';
import { kindOf } from '../routes/kinds.js';
import { spellRoute } from '../routes/route.js';
import type { ServedRoute } from '../routes/table.js';
import { list, paragraph, plain, stringify, table } from '../support/markdown.js';
import { printable } from '../support/text.js';
import type { DraftFamily } from './draft.js';

export function familyPage({ title, sources, features }: DraftFamily): string {
  return stringify([
    heading(1, title),
    paragraph(plain('Draft. Say in a sentence what a client can do here.')),
    paragraph(plain('Source: '), ...codeList(sources)),
    paragraph(plain('Routes: '), ...codeList(features.map(({ route }) => spellRoute(route)))),
    heading(2, 'Sub-features'),
    list(features.map(({ id, route }) => [code(id), plain(': '), code(spellRoute(route)), plain(' answers.')])),
    heading(2, 'How to get to it (agent POV)'),
    list(features.map(({ route }) => wayTo(route))),
    heading(2, 'Driving it with featuremap'),
    paragraph(plain('Preconditions:')),
    list([[plain('A fresh server.')]]),
    paragraph(plain('Recipes:')),
    { type: 'list', spread: true, children: features.map(recipe) },
    heading(2, 'Gotchas'),
    list([[plain('None known yet.')]]),
  ]);
}

export function indexPage(families: readonly DraftFamily[]): string {
  const rows = families.map(({ id, file, title, features }): PhrasingContent[][] => [
    [plain(id)],
    [{ type: 'link', url: nameOf(file), children: [plain(title)] }],
    [plain(String(features.length))],
  ]);
  return stringify([
    heading(1, 'Feature map'),
    paragraph(plain('Each family owns some routes, lists what a client can observe, and has a recipe that proves it.')),
    paragraph(code('featuremap draft --try'), plain(' writes most recipes. To finish a draft by hand:')),
    list([
      [plain('Reword its sub-feature as something that a client can observe.')],
      [
        plain('Give it the values that it lacks, and add '),
        code('--expect'),
        plain(' and '),
        code('--check'),
        plain('.'),
      ],
      [
        plain('Delete '),
        code(', blocked: draft'),
        plain(' from its label, and replay it with '),
        code('featuremap run ID'),
        plain('.'),
      ],
    ]),
    heading(2, 'Families'),
    table(['ID', 'Family', 'Sub-features'], rows),
    heading(2, 'Not mapped'),
    paragraph(
      plain('List each route that no family should own as a bullet: the route in backticks, a colon, and why.'),
    ),
  ]);
}

function recipe({ id, route, command }: DraftFamily['features'][number]): ListItem {
  const label = [plain('Call '), code(spellRoute(route)), plain(' ('), code(id), plain('), blocked: draft.')];
  const script: RootContent = { type: 'code', lang: 'sh', value: printable(command) };
  return { type: 'listItem', spread: false, children: [paragraph({ type: 'strong', children: label }), script] };
}

function wayTo(route: ServedRoute): PhrasingContent[] {
  const remarks = [route.deprecated && ', deprecated', route.conditional && ', only under some setting'].filter(
    Boolean,
  );
  return [plain(`${kindOf(route).label}: `), code(spellRoute(route)), plain(`${remarks.join('')}.`)];
}

function heading(depth: Heading['depth'], text: string): Heading {
  return { type: 'heading', depth, children: [plain(text)] };
}

function code(value: string): InlineCode {
  return { type: 'inlineCode', value: printable(value) };
}

/** One to a line, so that a later change to the list is a small diff. */
function codeList(values: readonly string[]): PhrasingContent[] {
  return values.flatMap((value, index) => (index === 0 ? [code(value)] : [plain(',\n'), code(value)]));
}
