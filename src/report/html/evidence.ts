import { readBytesIfThere } from '../../replay/results.js';
import { needsAttention, type EvidenceFile, type ReportFamily } from './model.js';

/** Characters of evidence. The recipes that need attention share one such budget, and the others another. */
const PAGE_BUDGET = 2_000_000;
const RECIPE_BUDGET = 32_000;
const SMALLEST_EXCERPT = 200;
/** Bytes of screenshots in the page. Past it they are only named. */
const IMAGE_BUDGET = 4_000_000;
const IMAGE = /\.(png|gif|webp|jpe?g)$/i;

/** Reads as much of each recipe's evidence as keeps the page quick. */
export function withEvidence(root: string, families: readonly ReportFamily[]): ReportFamily[] {
  const all = families.flatMap(({ recipes }) => recipes);
  const urgent = all.filter(needsAttention).length;
  const share = (sharers: number): number => Math.min(RECIPE_BUDGET, Math.floor(PAGE_BUDGET / sharers));
  const images = { room: IMAGE_BUDGET };
  return families.map((family) => ({
    ...family,
    recipes: family.recipes.map((recipe) => {
      const room = share(needsAttention(recipe) ? urgent : all.length - urgent);
      return {
        ...recipe,
        evidence: excerpts(
          root,
          (recipe.result ?? (recipe.unreplayed?.outside && recipe.unreplayed))?.evidence ?? [],
          room,
          images,
        ),
      };
    }),
  }));
}

/** A file that does not fit loses its middle: a transcript opens with the calls, and a failure is at the end. */
function excerpts(root: string, paths: readonly string[], room: number, images: { room: number }): EvidenceFile[] {
  return paths.map((path) => {
    const type = IMAGE.exec(path)?.[1]?.toLowerCase().replace('jpg', 'jpeg');
    const bytes = room < SMALLEST_EXCERPT ? undefined : readBytesIfThere(root, path);
    if (bytes && type && bytes.length <= images.room) {
      images.room -= bytes.length;
      return { path, image: `data:image/${type};base64,${bytes.toString('base64')}` };
    }
    // A trace or a video is only named.
    if (!bytes || type || bytes.subarray(0, 16).includes(0)) return { path };
    const text = new TextDecoder().decode(bytes);
    const half = Math.floor(room / 2);
    const excerpt = text.length > room ? `${text.slice(0, half)}\n[left out]\n${text.slice(-half)}` : text;
    room -= excerpt.length;
    return { path, text: excerpt };
  });
}
