/** The anchors of a markdown file as GitHub makes them, in lower case: its headings, and its `id` and `name` attributes. */
export function anchorsIn(markdown: string): string[] {
  const text = markdown.replace(/^\s*(`{3,}|~{3,})[^]*?^\s*\1/gm, '');
  const seen = new Map<string, number>();
  const headings = [...text.matchAll(/^[\s>]{0,8}#{1,6}[ \t]+(.*)|^(\S.*)\n[=-]+ *$/gm)].map(
    ([, hashed, underlined]) => {
      const slug = slugOf(hashed ?? underlined ?? '');
      const repeats = seen.get(slug) ?? 0;
      seen.set(slug, repeats + 1);
      return repeats === 0 ? slug : `${slug}-${repeats}`;
    },
  );
  const explicit = [...text.matchAll(/\b(?:id|name)=["']([^"']+)|\{#([\w-]+)\}/g)].map(
    ([, html, braced]) => html ?? braced ?? '',
  );
  return [...headings, ...explicit.map((anchor) => anchor.toLowerCase())];
}

function slugOf(heading: string): string {
  return heading
    .trim()
    .replace(/ #+$/, '')
    .replace(/\]\([^)]*\)|<\/?\w[^>`]*>(?!`)/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
