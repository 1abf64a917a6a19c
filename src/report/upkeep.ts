// What `bugs`, `show` and `results diff` print.
import type { KnownBug } from '../replay/bugs.js';
import type { RunComparison } from '../replay/compare-runs.js';
import type { RecipeResult } from '../replay/results.js';
import type { SubjectStanding } from '../replay/standing.js';
import type { ShownSubFeature } from '../replay/sub-feature.js';
import { count } from '../support/text.js';
import { idJson } from './json.js';
import { STANDING_NAMES } from './standings.js';
import { columns, type Palette } from './terminal.js';

function standingJson({ subject: { family, ids, title, file, line }, standing, result }: SubjectStanding): object {
  const latest = result && {
    status: result.status,
    startedAt: result.startedAt,
    commit: result.commit,
    message: result.failure?.message ?? result.reason ?? result.outside?.note ?? null,
    evidence: result.evidence,
  };
  return { family, ids, title, file, line, standing, latest: latest ?? null };
}

function dayOf({ result }: SubjectStanding): string {
  return result?.startedAt.slice(0, 10) ?? '';
}

export function bugJson({ issue, severity, ids, standing, recipes }: KnownBug): object {
  return { issue: issue ?? null, severity: severity ?? null, ids, standing, recipes: recipes.map(standingJson) };
}

export const BUG_HEADINGS = ['Issue', 'Severity', 'IDs', 'Recipe', 'Latest result'];

export function bugCells({ issue, severity, ids, standing, recipes }: KnownBug): string[] {
  const day = recipes.filter((recipe) => recipe.standing === standing).map(dayOf)[0];
  const words = standing === 'xfail' ? 'still there' : STANDING_NAMES[standing];
  return [
    issue === undefined ? '-' : `#${issue}`,
    severity ?? '-',
    ids.join(' '),
    recipes.map(({ subject }) => subject.title).join('; '),
    day ? `${words}, ${day}` : words,
  ];
}

export function bugsText(bugs: readonly KnownBug[], style: Palette): string[] {
  const rows = bugs.map((bug) => bugCells(bug).map(style.plain));
  return [...columns([BUG_HEADINGS.map(style.dim), ...rows]), '', count(bugs.length, 'known bug')];
}

export function subFeatureJson(shown: ShownSubFeature): object {
  const recipes = shown.proofs.map((proof) => ({
    ...standingJson(proof),
    text: proof.text ?? null,
    routes: proof.routes,
  }));
  return { ...idJson(shown), recipes };
}

export function subFeatureText(
  { id, description, file, line, status, proofs }: ShownSubFeature,
  style: Palette,
): string[] {
  const sections = proofs.flatMap((proof) => {
    const { text, routes, standing, result } = proof;
    const when = result ? ` (${[dayOf(proof), result.commit?.slice(0, 8)].filter(Boolean).join(', ')})` : '';
    const message = result?.failure?.message ?? result?.reason ?? result?.outside?.note;
    const facts = [
      ...(routes.length > 0 ? [['Routes', routes.join(', ')]] : []),
      ['Result', STANDING_NAMES[standing] + when],
      ...(message ? [['', message]] : []),
      ...(result?.evidence.slice(0, 1).map((path) => ['Evidence', path]) ?? []),
    ];
    return [
      '',
      ...(text ? [...text.split('\n').map(style.plain), ''] : []),
      ...columns(facts.map((cells) => cells.map(style.plain))),
    ];
  });
  return [`${style.bold(id)}  ${style.plain(description)}`, style.dim(`${file}:${line}, ${status}`), ...sections];
}

export function comparisonJson({ differences, same, unreplayed }: RunComparison): object {
  const listed = differences.map(({ a, b }) => {
    const { family, ids, title } = (a ?? b) as RecipeResult;
    return { family, ids, title, a: a?.status ?? null, b: b?.status ?? null };
  });
  return { differences: listed, same, unreplayed };
}

export function comparisonText({ differences, same, unreplayed }: RunComparison, style: Palette): string[] {
  const rows = differences.map(({ a, b }) => {
    const { family, ids, title } = (a ?? b) as RecipeResult;
    const statuses = `${a?.status ?? 'absent'} → ${b?.status ?? 'absent'}`;
    return [ids.join(' ') || family, statuses, title, (b?.failure ?? a?.failure)?.message ?? ''].map(style.plain);
  });
  const idle = unreplayed > 0 ? `, of which ${unreplayed} ran in neither` : '';
  const totals = `${count(differences.length, 'recipe differs', 'recipes differ')}, ${same} the same${idle}`;
  return rows.length > 0 ? [...columns(rows), '', totals] : [totals];
}
