// The markdown parser pays for every character, but we need only the blocks from it. So it is shown an excerpt:
// no fence bodies, and one letter for each run of plain text. Document checks each such guess against the result.

/** Line indexes count from 0. */
export interface ExcerptLine {
  text: string;
  /** The file's line that it stands for. */
  first: number;
  /** The last such line, where text was folded into it. */
  last: number;
  /** The block that the parser must find here for the excerpt to be faithful. */
  assumes?: 'fence' | 'text';
}

const OPENING = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
/** An indent, perhaps a bullet, and then something that opens no block but a paragraph. */
const TEXT = /^([ \t]*([-*+][ \t]+)?)(?:\*\*|__)?(?:[\p{L}("'$]|``?[^`])/u;

export function closesFence(line: string, marker: string): boolean {
  const text = line.trim();
  return text.startsWith(marker) && text.replaceAll(marker.charAt(0), '') === '';
}

/** Every line after the front matter. */
export function wholeText(lines: readonly string[]): ExcerptLine[] {
  return lines.map((text, index) => ({ text, first: index, last: index })).slice(frontMatterLength(lines));
}

/** The same without the bodies of fences that plainly are such. */
export function withoutFenceBodies(lines: readonly string[]): ExcerptLine[] {
  const excerpt: ExcerptLine[] = [];
  const keep = (index: number, assumes?: 'fence'): void => {
    excerpt.push({ text: lines[index] as string, first: index, last: index, assumes });
  };
  for (let index = frontMatterLength(lines); index < lines.length; index++) {
    const [, indent, marker] = OPENING.exec(lines[index] as string) ?? [];
    if (indent === undefined || marker === undefined) {
      keep(index);
      continue;
    }
    const end = fenceEnd(lines, index, indent, marker);
    if (lines[end]?.startsWith(indent + marker)) {
      keep(index, 'fence');
      keep(end);
    } else {
      // What ends this fence depends on the list around it, which only the parser knows.
      for (let inner = index; inner <= end && inner < lines.length; inner++) keep(inner);
    }
    index = end;
  }
  return excerpt;
}

export function withTextFolded(excerpt: readonly ExcerptLine[]): ExcerptLine[] {
  const folded: ExcerptLine[] = [];
  for (const line of excerpt) {
    const [, margin, bullet] = TEXT.exec(line.text) ?? [];
    const previous = folded.at(-1);
    if (margin === undefined) folded.push(line);
    else if (bullet === undefined && previous?.assumes === 'text') previous.last = line.last;
    else folded.push({ ...line, text: `${margin}x`, assumes: 'text' });
  }
  return folded;
}

/** The first line that may close the fence or the bullet that holds it. */
function fenceEnd(lines: readonly string[], opening: number, indent: string, marker: string): number {
  for (let index = opening + 1; index < lines.length; index++) {
    const line = lines[index] as string;
    if (line.includes(marker) && closesFence(line, marker)) return index;
    if (!line.startsWith(indent) && line.trim() !== '') return index;
  }
  return lines.length;
}

function frontMatterLength(lines: readonly string[]): number {
  const delimiter = lines[0]?.trimEnd();
  if (delimiter !== '---' && delimiter !== '+++') return 0;
  return lines.findIndex((line, index) => index > 0 && line.trimEnd() === delimiter) + 1;
}
