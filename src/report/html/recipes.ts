import { formatDuration } from '../run.js';
import { markup, type MarkupContent, type Markup } from './markup.js';
import { needsAttention, type EvidenceFile, type ReportData, type ReportFamily, type ReportRecipe } from './model.js';
import { badge, badges, familyAnchor, filters, issueLink, moment, nothing } from './parts.js';
import { recipeAnchor, recipesOf, section, STANDING_NAMES, tally } from './parts.js';

export function recipesSection(data: ReportData): Markup {
  const choices = tally(recipesOf(data)).map(([standing]) => [standing, STANDING_NAMES[standing]] as const);
  if (data.families.length === 0) return section('recipes', 'Recipes', nothing('The map has no recipes yet.'));
  const groups = data.families.map((family) => familyGroup(data, family));
  return section('recipes', 'Recipes', groups, filters('recipes', choices));
}

/** What needs attention starts open. */
function familyGroup(data: ReportData, { id, title, recipes }: ReportFamily): Markup {
  return markup`<details class="card group" id="${familyAnchor(id)}" data-group${recipes.some(needsAttention) && markup` open`}>
<summary><h3><span class="id">${id}</span> ${title}</h3>${badges(tally(recipes).reverse())}</summary>
${recipes.map((recipe) => recipeItem(data, recipe))}</details>`;
}

function recipeItem(data: ReportData, recipe: ReportRecipe): Markup {
  const { ids, title, standing, result, evidence } = recipe;
  const facts = Object.entries(factsOf(data, recipe)).filter(([, value]) => value);
  return markup`<details class="recipe" id="${recipeAnchor(recipe)}" data-tags="${standing}"${needsAttention(recipe) && markup` open`}>
<summary><span class="name"><code>${ids.join(', ')}</code> ${title}</span>
${result?.verdict && markup`<span class="tag">${result.verdict}</span>`}
${result && standing !== 'blocked' && markup`<span class="quiet">${formatDuration(result.durationMs)}</span>`} ${badge(standing)}</summary>
<dl>${facts.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
${evidence.map(evidenceItem)}</details>`;
}

function factsOf(
  data: ReportData,
  { file, line, knownBug, blocked, result }: ReportRecipe,
): Record<string, MarkupContent> {
  const code = (text?: string): MarkupContent => text && markup`<code>${text}</code>`;
  const failure = result?.failure;
  return {
    Map: code(`${file}:${failure?.line ?? line}`),
    Issue: knownBug?.issue && issueLink(data, knownBug.issue),
    Command: code(failure?.command),
    Problem: failure?.message,
    Expected: code(failure?.expected),
    Actual: code(failure?.actual),
    Reason: result?.reason ?? blocked,
    Replay: code(failure?.replay),
    Answered: code(result?.routes.join(', ')),
    Run: result && markup`${moment(result.startedAt)} ${code(result.commit?.slice(0, 8))}`,
  };
}

/** The transcript comes first, and starts open. */
function evidenceItem({ path, text }: EvidenceFile, index: number): Markup {
  if (text === undefined) return markup`<p class="evidence quiet"><code>${path}</code></p>`;
  return markup`<details class="evidence"${index === 0 && markup` open`}><summary><code>${path}</code></summary>
<pre tabindex="0">\n${text || '(no output)'}</pre></details>`;
}
