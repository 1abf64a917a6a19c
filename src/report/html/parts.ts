// Pieces that several sections of the page use.
import { markup, type MarkupContent, type Markup } from './markup.js';
import { STANDINGS, type ReportData, type ReportRecipe, type Standing } from './model.js';

export const STANDING_NAMES: Record<Standing, string> = {
  pass: 'pass',
  fail: 'fail',
  xfail: 'known bug',
  xpass: 'unexpected pass',
  blocked: 'blocked',
  unrun: 'not run',
};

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
export const recipeAnchor = ({ family, line }: ReportRecipe): string => `${familyAnchor(family)}-${line}`;

export function moment(iso: string): Markup {
  return markup`<time datetime="${iso}">${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC</time>`;
}

export function issueLink({ issuesUrl }: ReportData, issue: string): MarkupContent {
  return issuesUrl === undefined ? `#${issue}` : markup`<a href="${issuesUrl}${issue}" rel="noreferrer">#${issue}</a>`;
}

export function section(id: string, heading: string, body: MarkupContent, controls?: MarkupContent): Markup {
  return markup`<section id="${id}" aria-labelledby="${id}-heading">
<div class="heading"><h2 id="${id}-heading">${heading}</h2>${controls}</div>
${body}
</section>`;
}

export const nothing = (text: MarkupContent): Markup => markup`<p class="card empty">${text}</p>`;

/** A search box and a menu over the section's `[data-tags]` items. The page's script shows them and makes them work. */
export function filters(noun: string, choices: readonly (readonly [tag: string, label: string])[]): Markup {
  return markup`<div class="filters" role="search" aria-label="${noun}" hidden>
<output aria-live="polite"></output>
<input type="search" aria-label="Search ${noun}" placeholder="Search ${noun}">
<select aria-label="Filter ${noun}"><option value="">All</option>${choices.map(
    ([tag, label]) => markup`<option value="${tag}">${label}</option>`,
  )}</select>
</div>`;
}

export interface Row {
  cells: MarkupContent[];
  /** For `filters`. */
  tags?: string;
}

/** On a phone each row becomes a card, whose cells name their column. */
export function table(columns: readonly string[], rows: readonly Row[]): Markup {
  const row = ({ cells, tags }: Row): Markup =>
    markup`<tr${tags !== undefined && markup` data-tags="${tags}"`}>${cells.map(
      (cell, index) => markup`<td data-column="${columns[index]}">${cell}</td>\n`,
    )}</tr>`;
  return markup`<div class="card" data-group><table>
<thead><tr>${columns.map((column) => markup`<th scope="col">${column}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody>
</table></div>`;
}
