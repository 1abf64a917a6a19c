import { type Command } from 'commander';
import { loadKnownBugs } from '../../replay/bugs.js';
import { BUG_HEADINGS, bugCells, bugJson, bugsText } from '../../report/upkeep.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'bugs',
    summary: 'list the known bugs, with their latest results',
    examples: ['featuremap bugs', 'featuremap bugs --format markdown'],
    formats: ['text', 'json', 'markdown'],
  }).action(runBugs);
}

async function runBugs(flags: StaticOptions<'text' | 'json' | 'markdown'>): Promise<void> {
  const bugs = await loadKnownBugs(await open(flags));
  if (flags.format === 'json') return printJson(true, { bugs: bugs.map(bugJson) });
  if (bugs.length === 0) return print('No recipe is marked as a known bug.');
  if (flags.format === 'text') return print(bugsText(bugs, style));
  const { plain, prose, stringify, table } = await import('../../support/markdown.js');
  // The issue is only a number, and is meant to become a link.
  const rows = bugs.map(bugCells).map(([issue = '', ...cells]) => [[plain(issue)], ...cells.map(prose)]);
  print(stringify([table(BUG_HEADINGS, rows)]).trimEnd());
}
