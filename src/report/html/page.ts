import { createHash } from 'node:crypto';
import { count } from '../../support/text.js';
import { Markup, markup } from './markup.js';
import type { ReportData } from './model.js';
import { familiesSection, totalsSection } from './overview.js';
import { moment, recipesOf } from './parts.js';
import { recipesSection } from './recipes.js';
import { SCRIPT } from './script.js';
import { STYLES } from './styles.js';
import { bugsSection, historySection, routesSection } from './tables.js';

export const REPORT_VERSION = 1;

const NAVIGATION = {
  families: 'Families',
  bugs: 'Bugs',
  routes: 'Routes',
  recipes: 'Recipes',
  history: 'History',
};

/** One file that loads nothing. Its policy lets only our own style and script apply. */
export function renderReport(data: ReportData): string {
  const hash = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
  const images = recipesOf(data).some(({ evidence }) => evidence.some(({ image }) => image)) ? '; img-src data:' : '';
  const policy = `default-src 'none'; base-uri 'none'; style-src ${hash(STYLES)}; script-src ${hash(SCRIPT)}${images}`;
  const latest = data.history.at(-1);
  const sizes = [
    count(data.families.length, 'family', 'families'),
    count(data.subFeatures, 'sub-feature'),
    count(recipesOf(data).length, 'recipe'),
  ];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="featuremap-report-version" content="${REPORT_VERSION}">
<title>${data.project}: feature map</title>
<style>${new Markup(STYLES)}</style>
</head>
<body>
<header>
<p class="kicker">Feature map</p>
<h1>${data.project}</h1>
<p class="quiet">${sizes.join(' · ')}${data.commit && markup` · at <code>${data.commit.slice(0, 8)}</code>`}${
    latest && markup` · last run ${moment(latest.startedAt)}`
  }</p>
</header>
<nav id="navigation" aria-label="Sections"><div>${Object.entries(NAVIGATION).map(([id, name]) => markup`<a href="#${id}">${name}</a>`)}</div></nav>
<main>
${[totalsSection, familiesSection, bugsSection, routesSection, recipesSection, historySection].map((part) => part(data))}
</main>
<footer class="quiet">Written by featuremap ${VERSION} from <code>${data.mapFolder}</code>. Each recipe shows its most recent result. Esc leads to the navigation.</footer>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.source;
}
