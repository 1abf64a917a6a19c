import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileFix } from '../check/fix.js';
import type { Palette } from './terminal.js';

export function unifiedDiff({ file, before, after }: FileFix): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, options);
}

export function renderDiff(fix: FileFix, style: Palette): string[] {
  const colours = new Map([
    ['+', style.green],
    ['-', style.red],
    ['@', style.cyan],
  ]);
  const lines = unifiedDiff(fix).split(/\r?\n/).slice(0, -1);
  return lines.map((line) => (colours.get(line.charAt(0)) ?? style.plain)(line));
}
