// The markdown parser pays for every character, and nearly half of a map is shell that it need not see.

export interface Excerpt {
  text: string;
  /** For each line of `text`, its index among the file's lines. */
  origins: number[];
  /** The file's lines, from 1, that open a fence whose body was left out. */
  emptied: number[];
}

const OPENING = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;

export function closesFence(line: string, marker: string): boolean {
  const text = line.trim();
  return text.startsWith(marker) && text.replaceAll(marker.charAt(0), '') === '';
}

/** The lines after the front matter; with `emptyFences`, without the bodies of fences that plainly are such. */
export function excerptOf(lines: readonly string[], emptyFences: boolean): Excerpt {
  const origins: number[] = [];
  const emptied: number[] = [];
  for (let index = frontMatterLength(lines); index < lines.length; index++) {
    origins.push(index);
    const [, indent, marker] = (emptyFences && OPENING.exec(lines[index] as string)) || [];
    if (indent === undefined || marker === undefined) continue;
    const end = fenceEnd(lines, index, indent, marker);
    if (lines[end]?.startsWith(indent + marker)) {
      emptied.push(index + 1);
      origins.push(end);
      index = end;
    } else {
      // What ends this fence depends on the list around it, which only the parser knows.
      while (index < Math.min(end, lines.length - 1)) origins.push(++index);
    }
  }
  return { text: origins.map((index) => lines[index]).join('\n'), origins, emptied };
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
