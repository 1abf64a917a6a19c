import type { ParsedScript, SyntaxNode } from 'unbash';
import type { BugMarker } from './model.js';
import type { Notes } from './notes.js';
import { parsePredicate } from '../grammar/predicate.js';
import type { Range, ShellSource } from './shell/source.js';
import { isLeaf, walk } from './shell/syntax.js';

/** `# bug`, with an optional issue number or remark in brackets, and an optional predicate. */
const MARKER = /^#[ \t]*bug(?:[ \t]+(?:#\d+|\([^)]*\)))?[ \t]*(?::(.*))?$/;
const TEXT_NODES = /^(?:Literal|SingleQuoted|AnsiCQuoted|HereDocDelimiter|ArithmeticWord)$/;

/** The `# bug` comments that end a command. Misplaced and malformed ones go to `notes`. */
export function readMarkers(script: ParsedScript, source: ShellSource, notes: Notes, outside: boolean): BugMarker[] {
  if (!/#[ \t]*bug\b/.test(source.text)) return [];
  const { comments, commandStarts } = survey(script, source);
  const markers: BugMarker[] = [];
  for (const at of comments) {
    const match = MARKER.exec(source.text.slice(at.pos, at.end));
    if (!match) continue;
    const predicate = match[1]?.trim();
    const parsed = predicate === undefined ? undefined : parsePredicate(predicate, outside);
    const span = source.span(at);
    const firstLine = commandStarts.get(span.line);
    if (firstLine !== undefined) {
      markers.push({ span, firstLine, lastLine: span.line, ...(predicate !== undefined && { predicate }) });
      if (parsed?.kind !== 'malformed') continue;
      notes.mistake('badMarkers', { message: `malformed predicate: ${parsed.message}`, help: parsed.help }, at);
    } else if (parsed?.kind !== 'malformed') {
      // On a line of its own, `# bug: the cache is stale` is an ordinary remark.
      const help = 'put it at the end of the last line of the command that fails';
      notes.mistake('badMarkers', { message: '`# bug` ends no command', help }, at);
    }
  }
  return markers;
}

/** The parser keeps no comments: they start at each `#` that opens a word and is part of no word's text. */
function survey(script: ParsedScript, source: ShellSource): { comments: Range[]; commandStarts: Map<number, number> } {
  const isText = new Uint8Array(source.text.length);
  // By the line on which commands end, the first line of the longest of them.
  const commandStarts = new Map<number, number>();
  walk(script, (node) => {
    if (holdsOnlyText(node)) isText.fill(1, node.pos, node.end);
    else if (node.type === 'Statement' || node.type === 'Command') {
      const { line, endLine } = source.span(node);
      commandStarts.set(endLine, Math.min(line, commandStarts.get(endLine) ?? line));
    }
  });
  const comments: Range[] = [];
  for (const { index: pos } of source.text.matchAll(/(?<=^|[\s;&|()])#/g)) {
    if (isText[pos] || pos < (comments.at(-1)?.end ?? 0)) continue;
    const line = source.text.slice(pos, source.text.indexOf('\n', pos));
    comments.push({ pos, end: pos + line.trimEnd().length });
  }
  return { comments, commandStarts };
}

function holdsOnlyText(node: SyntaxNode): boolean {
  if (node.type === 'Word' || node.type === 'HereDocBody') return isLeaf(node) || !node.parts;
  return TEXT_NODES.test(node.type);
}
