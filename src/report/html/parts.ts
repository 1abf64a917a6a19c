// Pieces that several sections of the page use.
import type { RecipeIdentity } from '../../replay/identity.js';
import { STANDINGS, type Standing } from '../../replay/standing.js';
import { STANDING_NAMES } from '../standings.js';
import { markup, type MarkupContent, type Markup } from './markup.js';
import type { ReportData, ReportRecipe } from './model.js';

export type Tally = [standing: Standing, amount: number][];

export function recipesOf({ families }: Pick<ReportData, 'families'>): ReportRecipe[] {
  return families.flatMap(({ recipes }) => recipes);
}

/** The standings that occur, the worst first. */
export function tally(recipes: readonly ReportRecipe[]): Tally {
  const all: Tally = STANDINGS.map((standing) => [standing, recipes.filter((one) => one.standing === standing).length]);
  return all.filter(([, amount]) => amount > 0);
}

export function badge(standing: Standing, amount?: number): Markup {
  return markup`<span class="badge ${standing}">${amount !== undefined && `${amount} `}${STANDING_NAMES[standing]}</span>`;
}

export function badges(counts: Tally): Markup {
  return markup`<span class="badges">${counts.map(([standing, amount]) => badge(standing, amount))}</span>`;
}

export const familyAnchor = (id: string): string => `family-${encodeURIComponent(id)}`;
export const recipeAnchor = ({ family, line }: RecipeIdentity): string => `${familyAnchor(family)}-${line}`;

export function recipeLink(recipe: RecipeIdentity): Markup {
  return markup`<a href="#${recipeAnchor(recipe)}">${recipe.ids[0] ?? `${recipe.family} ${recipe.title}`}</a>`;
}

/** Text in which each space counts. */
export const exact = (text?: string): MarkupContent => text && markup`<code class="exact">${text}</code>`;

export function moment(iso: string): Markup {
  return markup`<time datetime="${iso}">${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC</time>`;
}

export function issueLink({ issuesUrl }: ReportData, issue: string): MarkupContent {
  return issuesUrl === undefined ? `#${issue}` : markup`<a href="${issuesUrl}${issue}" rel="noreferrer">#${issue}</a>`;
}

const TO_NAVIGATION = markup`<a class="skip" href="#navigation">To the navigation (Esc)</a>`;

export function section(id: string, heading: string, body: MarkupContent, controls?: MarkupContent): Markup {
  return markup`<section id="${id}" aria-labelledby="${id}-heading">
<div class="heading"><h2 id="${id}-heading">${heading}</h2>${controls}</div>
${body}
${TO_NAVIGATION}
</section>`;
}

export const nothing = (text: MarkupContent): Markup => markup`<p class="card empty">${text}</p>`;

/** A search box and a menu over the section's `[data-tags]` items. The page's script shows them and makes them work. */
export function filters(noun: string, choices: readonly (readonly [tag: string, label: string])[]): Markup {
  return markup`<div class="filters" role="search" aria-label="${noun}" hidden>
<output aria-live="polite"></output>
<input type="search" autocomplete="off" aria-label="Search ${noun}" placeholder="Search ${noun}">
<select autocomplete="off" aria-label="Filter ${noun}"><option value="">All</option>${choices.map(
    ([tag, label]) => markup`<option value="${tag}">${label}</option>`,
  )}</select>
</div>`;
}

/** What the page's script shows when a search finds nothing. */
export const noMatch = (noun: string): Markup =>
  markup`<p class="card empty" data-no-match hidden>No ${noun} matches.</p>`;

export interface Row {
  cells: MarkupContent[];
  /** For `filters`. */
  tags?: string;
  /** For `filters`: the route that a search for a path may find. */
  route?: string;
}

/** On a phone each row becomes a card, whose cells name their column. */
export function table(columns: readonly string[], rows: readonly Row[]): Markup {
  const row = ({ cells, tags, route }: Row): Markup =>
    markup`<tr${tags !== undefined && markup` data-tags="${tags}"`}${route && markup` data-routes="${route}"`}>${cells.map(
      (cell, index) => markup`<td data-column="${columns[index]}">${cell}</td>\n`,
    )}</tr>`;
  return markup`<div class="card" data-group><table>
<thead><tr>${columns.map((column) => markup`<th scope="col">${column}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody>
</table></div>`;
}
