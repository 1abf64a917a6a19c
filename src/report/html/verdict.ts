// The banner. It is green only where nothing that was replayed is in doubt.
import { isBad, type FamilyError } from '../../replay/results.js';
import type { Standing } from '../../replay/standing.js';
import { unprovenRows, unprovenTotals } from '../../review/unproven.js';
import { count } from '../../support/text.js';
import { NOT_REPLAYED } from '../run.js';
import { markup, type Markup, type MarkupContent } from './markup.js';
import { needsAttention, type ReportData, type ReportRecipe } from './model.js';
import { recipeLink, recipesOf } from './parts.js';

const NAMED_RECIPES = 8;

const DOUBTS: [standing: Standing, one: string, many: string][] = [
  ['unstarted', 'recipe had no server', 'recipes had no server'],
  ['stopped', 'recipe was left out by a stopped run', 'recipes were left out by a stopped run'],
  ['skipped', 'recipe was skipped', 'recipes were skipped'],
  ['edited', 'recipe was edited since it last ran', 'recipes were edited since they last ran'],
  ['outdated', 'verdict is out of date', 'verdicts are out of date'],
];

export function verdict(data: ReportData): Markup {
  const recipes = recipesOf(data);
  const standingAs = (wanted: Standing): ReportRecipe[] => recipes.filter(({ standing }) => standing === wanted);
  const say = (tone: string, text: MarkupContent): Markup => markup`<div class="verdict ${tone}">${text}</div>`;

  const faults = [
    ...naming(recipes.filter(needsAttention), 'recipe needs attention', 'recipes need attention'),
    ...data.errors.map(errorOf),
  ];
  const shelved = standingAs('blocked').filter(({ result }) => result && isBad(result.status));
  const doubts = [
    ...(data.history.at(-1)?.stopped ? [markup`<p><b>The last run was stopped before its end.</b></p>`] : []),
    ...DOUBTS.flatMap(([standing, one, many]) => naming(standingAs(standing), one, many)),
    ...naming(
      standingAs('pass').filter(({ doubt }) => doubt),
      'verdict may no longer hold',
      'verdicts may no longer hold',
    ),
    ...naming(shelved, 'recipe failed before it was blocked', 'recipes failed before they were blocked'),
  ];
  const unproven = unprovenCode(data);
  if (faults.length > 0) return say('fail', [faults, doubts, unproven]);
  if (doubts.length + unproven.length > 0) return say('doubt', [doubts, unproven]);
  if (standingAs('pass').length + standingAs('xfail').length === 0) {
    const advice =
      data.history.length > 0 ? 'No run so far found a recipe to replay.' : markup`Run <code>featuremap run</code>.`;
    return say('unrun', markup`<p><b>Nothing has been replayed yet.</b> ${advice}</p>`);
  }
  const unrun = standingAs('unrun').length;
  const rest = unrun > 0 && ` ${count(unrun, 'recipe has', 'recipes have')} not run yet.`;
  const outside = recipes.filter(({ result }) => result?.outside).length;
  if (outside > 0) {
    const share = `${count(outside, 'verdict was', 'verdicts were')} ${NOT_REPLAYED}.`;
    return say('pass', markup`<p><b>Every verdict is as the map says.</b> ${share}${rest}</p>`);
  }
  return say('pass', markup`<p><b>Every replayed recipe ends as the map says.</b>${rest}</p>`);
}

/** A line that counts the recipes and links to the first of them, or none. */
function naming(recipes: readonly ReportRecipe[], one: string, many: string): Markup[] {
  if (recipes.length === 0) return [];
  const links = recipes.slice(0, NAMED_RECIPES).map((recipe) => markup` ${recipeLink(recipe)}`);
  const more = recipes.length > NAMED_RECIPES && ` and ${recipes.length - NAMED_RECIPES} more`;
  return [markup`<p><b>${count(recipes.length, one, many)}:</b>${links}${more}</p>`];
}

function unprovenCode({ unproven }: ReportData): Markup[] {
  const rows = unproven ? unprovenRows(unproven) : [];
  if (!unproven || rows.length === 0) return [];
  const items = rows.map(
    ({ name, why, file, line }) =>
      markup`<li><code>${name}</code>${file !== undefined && ` (${file}:${line})`}: ${why}</li>`,
  );
  const lead = markup`<b>${unprovenTotals(unproven)}</b> since ${unproven.since}`;
  return [
    markup`<details${rows.length <= NAMED_RECIPES && markup` open`}><summary>${lead}</summary><ul>${items}</ul></details>`,
  ];
}

function errorOf({ family, message, step }: FamilyError): Markup {
  const what = step === 'after' ? `The clean-up after ${family} failed.` : `The server of ${family} would not start.`;
  return markup`<p><b>${what}</b></p><pre>${message}</pre>`;
}
