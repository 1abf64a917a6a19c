import type { StandingResult } from '../../replay/results.js';
import { listOf, shellQuote } from '../../support/text.js';
import { formatDuration, NOT_REPLAYED } from '../run.js';
import { STANDING_NAMES } from '../standings.js';
import { markup, type MarkupContent, type Markup } from './markup.js';
import { needsAttention, type EvidenceFile, type ReportData, type ReportFamily, type ReportRecipe } from './model.js';
import { badge, badges, exact, familyAnchor, filters, issueLink, moment, noMatch, nothing } from './parts.js';
import { recipeAnchor, recipesOf, section, tally } from './parts.js';

export function recipesSection(data: ReportData): Markup {
  const choices = tally(recipesOf(data)).map(([standing]) => [standing, STANDING_NAMES[standing]] as const);
  if (data.families.length === 0) return section('recipes', 'Recipes', nothing('The map has no recipes yet.'));
  const groups = data.families.map((family) => familyGroup(data, family));
  return section('recipes', 'Recipes', [groups, noMatch('recipe')], filters('recipes', choices));
}

/** What needs attention starts open. */
function familyGroup(data: ReportData, { id, title, recipes }: ReportFamily): Markup {
  return markup`<details class="card group" id="${familyAnchor(id)}" data-group${recipes.some(needsAttention) && markup` open`}>
<summary><h3><span class="id">${id}</span> ${title}</h3>${badges(tally(recipes).reverse())}</summary>
${recipes.map((recipe) => recipeItem(data, recipe))}</details>`;
}

function recipeItem(data: ReportData, recipe: ReportRecipe): Markup {
  const { ids, title, standing, result, routes, evidence } = recipe;
  // A verdict that no longer stands keeps its details, but not its place in the summary.
  const present = result?.status === standing ? result : undefined;
  const facts = Object.entries(factsOf(data, recipe)).filter(([, value]) => value);
  return markup`<details class="recipe" id="${recipeAnchor(recipe)}" data-tags="${standing}" data-routes="${routes.join('\n')}"${needsAttention(recipe) && markup` open`}>
<summary><span class="name"><code>${ids.join(', ')}</code> ${title}</span>
${present?.verdict && markup`<span class="tag">${present.verdict}</span>`}
${present && recipe.edited && markup`<span class="tag">${STANDING_NAMES.edited}</span>`}
${result?.outside && markup`<span class="tag">${NOT_REPLAYED}</span>`}
${present && recipe.outdatedBy && markup`<span class="tag">${STANDING_NAMES.outdated}</span>`}
${present && !present.outside && standing !== 'blocked' && markup`<span class="quiet">${formatDuration(present.durationMs)}</span>`} ${badge(standing)}</summary>
<dl>${facts.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
${evidence.map(evidenceItem)}</details>`;
}

function factsOf(data: ReportData, recipe: ReportRecipe): Record<string, MarkupContent> {
  const { file, line, failureLine, standing, knownBug, blocked, result, unreplayed, routes } = recipe;
  const code = (text?: string): MarkupContent => text && markup`<code>${text}</code>`;
  const failure = result?.failure;
  const answered = recipe.edited ? [] : (result?.routes ?? []);
  return {
    Map: code(failure?.file === undefined ? `${file}:${failureLine ?? line}` : `${failure.file}:${failure.line}`),
    Issue: knownBug?.issue && issueLink(data, knownBug.issue),
    Command: exact(failure?.command),
    Problem: failure?.message,
    Expected: exact(failure?.expected),
    Actual: exact(failure?.actual),
    Reason: blocked ?? (result?.outside ? undefined : result?.reason),
    Note: result?.outside?.note,
    'Affected since by': recipe.outdatedBy && code(listOf(recipe.outdatedBy, 10)),
    'Cannot tell if it holds': recipe.doubt,
    Replay:
      !(result ?? unreplayed)?.outside &&
      standing !== 'pass' &&
      standing !== 'blocked' &&
      exact(replayCommandOf(recipe)),
    Answered: code(answered.join(', ')),
    Calls: code(routes.filter((route) => !answered.includes(route)).join(', ')),
    Run: result && markup`${runOf(result)}${result.status !== standing && `: ${STANDING_NAMES[result.status]}`}`,
    Edited: recipe.edited && 'Its code, its markers or its preconditions have changed since that run.',
    [result ? 'Since' : 'Not run']:
      !blocked && unreplayed && markup`${runOf(unreplayed)}: ${unreplayed.status}, ${unreplayed.reason}`,
  };
}

function replayCommandOf({ family, ids, result }: ReportRecipe): string {
  return result?.failure?.replay ?? result?.replay ?? `featuremap run ${shellQuote(ids[0] ?? family)}`;
}

function runOf({ startedAt, commit }: StandingResult): Markup {
  return markup`${moment(startedAt)}${commit && markup` <code>${commit.slice(0, 8)}</code>`}`;
}

/** The transcript comes first, and starts open. */
function evidenceItem({ path, text, image }: EvidenceFile, index: number): Markup {
  if (image) return markup`<p class="evidence quiet"><code>${path}</code><br><img src="${image}" alt="${path}"></p>`;
  if (text === undefined) return markup`<p class="evidence quiet"><code>${path}</code></p>`;
  return markup`<details class="evidence"${index === 0 && markup` open`}><summary><code>${path}</code></summary>
<pre tabindex="0">\n${text || '(no output)'}</pre></details>`;
}
