import { count } from '../../support/text.js';
import { STANDING_NAMES } from '../standings.js';
import { markup, type Markup } from './markup.js';
import type { ReportData, ReportFamily, ReportRoute } from './model.js';
import { badges, familyAnchor, nothing, recipesOf, section, tally } from './parts.js';
import { verdict } from './verdict.js';

const NAMED_PLACES = 3;

export function totalsSection(data: ReportData): Markup {
  const recipes = recipesOf(data);
  const counts = tally(recipes).reverse();
  const passing = recipes.filter(({ standing }) => standing === 'pass').length;
  return markup`<section id="totals" aria-label="Totals">
${verdict(data)}
<div class="tiles">
<div class="card tile wide"><h2>Recipes passing</h2>${figure(passing, recipes.length)}
${bar(counts, recipes.length)}${badges(counts)}</div>
${data.routes && routeTiles(data.routes)}
</div>
${data.unresolved.length > 0 && unresolvedNote(data.unresolved)}
</section>`;
}

function unresolvedNote(places: ReportData['unresolved']): Markup {
  const named = places.slice(0, NAMED_PLACES).map(({ file, line }) => markup` <code>${file}:${line}</code>`);
  return markup`<p class="note quiet">Routes may be missing: ${count(places.length, 'registration')} unresolved, at${named}${
    places.length > NAMED_PLACES && ' and more'
  }. <code>featuremap routes</code> says why.</p>`;
}

function routeTiles(routes: readonly ReportRoute[]): Markup[] {
  const mapped = routes.filter(({ excluded }) => !excluded);
  const excluded = routes.length - mapped.length;
  const tile = (name: string, meaning: string, test: (route: ReportRoute) => boolean): Markup => {
    const amount = mapped.filter(test).length;
    return markup`<div class="card tile"><h2>Routes ${name}</h2>${figure(amount, mapped.length)}
${bar([['route', amount]], mapped.length)}<p class="quiet">${meaning}</p></div>`;
  };
  return [
    tile(
      'owned',
      `A family lists them${excluded > 0 ? `; ${excluded} excluded` : ''}`,
      ({ owners }) => owners.length > 0,
    ),
    tile('driven', 'A recipe calls them', ({ driven }) => driven),
    tile('proven', 'A replay reached them', ({ proven }) => proven),
  ];
}

const figure = (amount: number, total: number): Markup => markup`<p class="figure"><b>${amount}</b> of ${total}</p>`;

/** Drawn as SVG, since the page's policy allows no `style` attribute. */
function bar(parts: readonly (readonly [tone: string, amount: number])[], total: number): Markup {
  const pieces = parts.map(([tone, amount], index) => {
    const start = parts.slice(0, index).reduce((sum, [, earlier]) => sum + earlier, 0);
    return markup`<rect class="${tone}" x="${start}" width="${amount}" height="1"/>`;
  });
  return markup`<svg class="bar" viewBox="0 0 ${total || 1} 1" preserveAspectRatio="none" aria-hidden="true">${pieces}</svg>`;
}

export function familiesSection({ families }: ReportData): Markup {
  const grid = markup`<div class="grid">${families.map(familyCard)}</div>`;
  return section('families', 'Families', families.length > 0 ? grid : nothing('The map has no families yet.'));
}

function familyCard({ id, title, recipes }: ReportFamily): Markup {
  const counts = tally(recipes);
  const cells = recipes.map(
    (one) =>
      markup`<i class="${one.standing}" title="${one.ids[0] ?? one.title}: ${STANDING_NAMES[one.standing]}"></i>`,
  );
  return markup`<a class="card family ${counts[0]?.[0] ?? 'unrun'}" href="#${familyAnchor(id)}">
<h3><span class="id">${id}</span> ${title}</h3><span class="cells" aria-hidden="true">${cells}</span>
${counts.length > 0 ? badges(counts.toReversed()) : markup`<span class="quiet">No recipes</span>`}</a>`;
}
