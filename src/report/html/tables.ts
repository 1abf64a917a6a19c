import { STATUSES, type HistoryEntry, type RecipeName } from '../../replay/results.js';
import { count } from '../../support/text.js';
import { formatDuration, labelOf } from '../run.js';
import { markup, type MarkupContent, type Markup } from './markup.js';
import type { ReportData, ReportRoute } from './model.js';
import { badge, exact, familyAnchor, filters, issueLink, moment, noMatch, nothing, recipeAnchor } from './parts.js';
import { recipeLink, recipesOf, section, table, type Row } from './parts.js';

const SHOWN_RUNS = 50;
const NAMED_CALLERS = 3;
const NAMED_CHANGES = 20;

const ROUTE_FILTERS = [
  ['unowned', 'Not owned'],
  ['undriven', 'Not driven'],
  ['unproven', 'Not proven'],
  ['excluded', 'Excluded'],
] as const;

export function bugsSection(data: ReportData): Markup {
  const rows = recipesOf(data).flatMap((recipe): Row[] => {
    if (!recipe.knownBug) return [];
    const { expected, actual } = recipe.result?.failure ?? {};
    const cells = [
      markup`<a href="#${recipeAnchor(recipe)}"><code>${recipe.ids.join(', ')}</code></a> ${recipe.title}`,
      recipe.knownBug.issue === undefined
        ? markup`<span class="quiet">none</span>`
        : issueLink(data, recipe.knownBug.issue),
      badge(recipe.standing),
      expected !== undefined && markup`<span>expected ${exact(expected)}, got ${exact(actual)}</span>`,
    ];
    return [{ cells }];
  });
  const body = rows.length > 0 ? table(['Recipe', 'Issue', 'Status', 'Seen'], rows) : nothing('The map marks none.');
  return section('bugs', 'Known bugs', body);
}

export function routesSection({ routes }: ReportData): Markup {
  if (!routes)
    return section('routes', 'Routes', nothing(markup`No server was found. Set <code>entry</code> in the config.`));
  const body = table(['Route', 'Owner', 'Driven', 'Proven', 'Recipes', 'Source'], routes.map(routeRow));
  return section('routes', 'Routes', [body, noMatch('route')], filters('routes', ROUTE_FILTERS));
}

function routeRow(route: ReportRoute): Row {
  const { method, path, file, line, owners, excluded, deprecated, driven, proven } = route;
  const gaps = [owners.length === 0 && 'unowned', !driven && 'undriven', !proven && 'unproven'];
  const answer = (yes: boolean): Markup =>
    markup`<span class="mark ${yes ? 'pass' : 'unrun'}">${yes ? 'yes' : 'no'}</span>`;
  const ownerless = excluded
    ? markup`<span class="quiet">excluded</span>`
    : markup`<span class="badge fail">unowned</span>`;
  const cells = [
    markup`<code class="route"><b>${method}</b> ${path}</code>${deprecated && markup` <span class="tag">deprecated</span>`}`,
    owners.length > 0 ? owners.map((id) => markup`<a href="#${familyAnchor(id)}">${id}</a> `) : ownerless,
    answer(driven),
    answer(proven),
    callersOf(route),
    markup`<code class="quiet">${file}:${line}</code>`,
  ];
  return { cells, tags: excluded ? 'excluded' : gaps.filter(Boolean).join(' '), route: `${method} ${path}` };
}

function callersOf({ callers }: ReportRoute): MarkupContent {
  const links = callers.map(({ recipe, proves }) => {
    const [tone, meaning] = proves ? ['pass', 'proves it'] : ['unrun', 'calls it'];
    return markup`<span class="mark caller ${tone}" title="${meaning}">${recipeLink(recipe)}</span> `;
  });
  const [first, rest] = [links.slice(0, NAMED_CALLERS), links.slice(NAMED_CALLERS)];
  return [
    first,
    rest.length > 0 && markup`<details><summary class="quiet">${rest.length} more</summary>${rest}</details>`,
  ];
}

export function historySection(data: ReportData): Markup {
  const { history } = data;
  if (history.length === 0) return section('history', 'History', nothing('There has been no run yet.'));
  // A recipe that has been retitled is still found by its ID.
  const anchors = new Map(
    recipesOf(data).flatMap((recipe) =>
      [labelOf(recipe), ...recipe.ids].map((name) => [name, recipeAnchor(recipe)] as const),
    ),
  );
  const rows = history.slice(-SHOWN_RUNS).map((run) => runRow(run, anchors));
  const earlier = history.length - rows.length;
  return section('history', 'History', [
    table(['Run', 'Commit', 'Result', 'Time', 'Changes'], rows.reverse()),
    earlier > 0 &&
      markup`<p class="quiet"><code>featuremap results history</code> lists ${count(earlier, 'earlier run')} too.</p>`,
  ]);
}

function runRow(run: HistoryEntry, anchors: ReadonlyMap<string, string>): Row {
  const link = (name: RecipeName): Markup => {
    const text = name.ids[0] ?? labelOf(name);
    const anchor = anchors.get(labelOf(name)) ?? anchors.get(text);
    return anchor === undefined
      ? markup` <code>${text}</code>`
      : markup` <a href="#${anchor}"><code>${text}</code></a>`;
  };
  const change = (tone: string, text: string, names: readonly RecipeName[]): MarkupContent =>
    names.length > 0 &&
    markup`<p><span class="mark ${tone}">${text}</span>${names.slice(0, NAMED_CHANGES).map(link)}${
      names.length > NAMED_CHANGES && ` and ${names.length - NAMED_CHANGES} more`
    }</p>`;
  const counts = STATUSES.filter((status) => run.summary[status] > 0).map((status) =>
    badge(status, run.summary[status]),
  );
  const cells = [
    markup`<span class="mark ${run.ok ? 'pass' : 'fail'}" role="img" aria-label="${run.ok ? 'ok' : 'failed'}"></span>${moment(run.startedAt)}`,
    run.commit !== null &&
      markup`<code>${run.commit.slice(0, 8)}</code>${run.dirty && markup` <span class="tag">edited</span>`}`,
    markup`<span class="badges">${counts}${run.stopped && badge('stopped')}${counts.length === 0 && 'Nothing to replay'}</span>`,
    formatDuration(run.durationMs),
    [change('fail', 'Newly failing', run.newlyFailing), change('pass', 'Newly passing', run.newlyPassing)],
  ];
  return { cells };
}
