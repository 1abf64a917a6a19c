import { stripVTControlCharacters } from 'node:util';
import type { RunEvent } from '../replay/context.js';
import { isBlockedDraft, resultLine } from './run.js';
import { paletteFor } from './terminal.js';

/** Prints a line for each recipe. On a terminal, a last line shows what is running. */
export function progressOn(stream: NodeJS.WriteStream, { transcripts = false } = {}): (event: RunEvent) => void {
  const style = paletteFor(stream);
  const live = stream.isTTY && !process.env.CI && process.env.TERM !== 'dumb';
  const running = new Map<string, string>();
  let [done, total] = [0, 0];

  const linesFor = (event: RunEvent): string[] => {
    switch (event.kind) {
      case 'planned':
        total = event.recipes;
        return [];
      case 'started':
        running.set(event.family, event.label);
        return [];
      case 'left':
        running.delete(event.family);
        return [];
      case 'note':
        return [style.dim(event.text)];
      case 'ended':
        done = Math.min(done + 1, total);
        if (isBlockedDraft(event.result)) return [];
        return [
          resultLine(event.result, style),
          ...(transcripts && event.transcript ? [style.plain(event.transcript.trimEnd()).replace(/^/gm, '    ')] : []),
        ];
    }
  };

  return (event) => {
    const lines = linesFor(event).map((line) => `${line}\n`);
    if (!live) return void stream.write(lines.join(''));
    const status = stripVTControlCharacters(`[${done}/${total}] ${[...running.values()].join(' | ')}`);
    const footer = running.size > 0 ? style.dim(status.slice(0, (stream.columns || 80) - 1)) : '';
    stream.write(`\r\x1b[2K${lines.join('')}${footer}`);
  };
}
