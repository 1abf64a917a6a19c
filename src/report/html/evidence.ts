import { readIfThere } from '../../replay/results.js';
import { needsAttention, type EvidenceFile, type ReportFamily } from './model.js';

/** Characters of evidence. The recipes that need attention share one such budget, and the others another. */
const PAGE_BUDGET = 2_000_000;
const RECIPE_BUDGET = 32_000;
const SMALLEST_EXCERPT = 200;

/** Reads as much of each recipe's evidence as keeps the page quick. */
export function withEvidence(root: string, families: readonly ReportFamily[]): ReportFamily[] {
  const all = families.flatMap(({ recipes }) => recipes);
  const urgent = all.filter(needsAttention).length;
  const share = (sharers: number): number => Math.min(RECIPE_BUDGET, Math.floor(PAGE_BUDGET / sharers));
  return families.map((family) => ({
    ...family,
    recipes: family.recipes.map((recipe) => {
      const room = share(needsAttention(recipe) ? urgent : all.length - urgent);
      return { ...recipe, evidence: excerpts(root, recipe.result?.evidence ?? [], room) };
    }),
  }));
}

/** A file that does not fit loses its middle: a transcript opens with the calls, and a failure is at the end. */
function excerpts(root: string, paths: readonly string[], room: number): EvidenceFile[] {
  return paths.map((path) => {
    const text = room < SMALLEST_EXCERPT ? undefined : readIfThere(root, path);
    if (text === undefined) return { path };
    const half = Math.floor(room / 2);
    const excerpt = text.length > room ? `${text.slice(0, half)}\n[left out]\n${text.slice(-half)}` : text;
    room -= excerpt.length;
    return { path, text: excerpt };
  });
}
