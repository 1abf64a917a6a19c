import type { Code, Nodes } from 'mdast';
import type { Fault, IdleFence, ShellBlock } from '../model.js';
import { descendants, type Document } from './document.js';
import { closesFence } from './hold-out.js';

const SHELLS = ['sh', 'bash', 'shell'];
/** Also a tag of ours with something stuck to it, such as `sh{2}`. */
const OTHER_SHELL = /^\W*(?:(?:ba|z|k|da|a|fi)?sh|shell(?:-?script)?|posix)(?![\w-])/;
const TRANSCRIPT = /^(?:console|terminal|(?:ba)?sh-?session|shell-?session)$/;
/** A prompt, a test, or a call of a harness or of curl. */
const COMMAND =
  /^\s*(?:\$ \S|test |\[\[? [-"$!])|(?:^\s*|\$\()(?:featuremap|curl) |\bapi [A-Z]+ ["']?\/|\bws (?:listen|start) /m;

/** The fences below `nodes` that run. */
export function shellBlocks(document: Document, nodes: Nodes | readonly Nodes[]): ShellBlock[] {
  return descendants(nodes, 'code')
    .filter(({ lang }) => SHELLS.includes(lang?.toLowerCase() ?? ''))
    .map((fence) => bodyOf(document, fence));
}

/** The code blocks below `nodes` that do not run, though they may be meant to. */
export function idleFences(document: Document, nodes: readonly Nodes[]): IdleFence[] {
  // After an unclosed fence, closing lines are read as openings with no tag.
  if (fenceFaults(document).length > 0) return [];
  return descendants(nodes, 'code').flatMap((block) => {
    const tag = block.lang?.toLowerCase() ?? '';
    if (SHELLS.includes(tag) || !(tag === '' || OTHER_SHELL.test(tag) || TRANSCRIPT.test(tag))) return [];
    const { line, column } = document.spanOf(block);
    const holdsCommands = OTHER_SHELL.test(tag) || COMMAND.test(bodyOf(document, block).code);
    return [{ span: { ...document.lineSpan(line), column }, holdsCommands }];
  });
}

export function idleFenceFault({ span }: IdleFence): Fault {
  const help = 'tag it `sh` to run it, or `text` if it is only there to be read';
  return { kind: 'structure', message: 'this code block does not run', help, span, tentative: true };
}

/** The content of any code block, without its common indent. */
export function bodyOf(document: Document, block: Code): ShellBlock {
  const { line, endLine } = document.spanOf(block);
  const first = markerOf(document, block) ? line + 1 : line;
  const lines = document.lines.slice(first - 1, isClosed(document, block) ? endLine - 1 : endLine);
  const quoted = /^\s*>/.test(document.lines[line - 1] ?? '');
  let indent = Infinity;
  for (const text of lines) {
    const margin = text.search(quoted ? /[^ \t>]/ : /[^ \t]/);
    if (margin >= 0) indent = Math.min(indent, margin);
  }
  if (indent === Infinity) indent = 0;
  return { code: lines.map((text) => text.slice(indent)).join('\n'), line: first, indent };
}

/** The first unclosed fence: those after it are usually its own closing line, read as an opening. */
export function fenceFaults(document: Document): Fault[] {
  const open = descendants(document.root, 'code').find(
    (block) => markerOf(document, block) && !isClosed(document, block),
  );
  if (!open) return [];
  const { line, column, endLine } = document.spanOf(open);
  const outdented = document.lines.findIndex((text, index) => index >= endLine && text.trim() !== '');
  const help =
    outdented < 0
      ? 'close it'
      : `close it or, if line ${outdented + 1} belongs to it, indent that line as far as the fence`;
  const span = { ...document.lineSpan(line), column };
  return [{ kind: 'structure', message: 'this code fence is not closed', help, span }];
}

function markerOf(document: Document, block: Code): string | undefined {
  return /^(`{3,}|~{3,})/.exec(document.textOf(block))?.[0];
}

function isClosed(document: Document, block: Code): boolean {
  const marker = markerOf(document, block);
  const { line, endLine } = document.spanOf(block);
  const last = (document.lines[endLine - 1] ?? '').replace(/^[\s>]+/, '');
  return marker !== undefined && endLine > line && closesFence(last, marker);
}
