import { type Command } from 'commander';
import { loadSubFeature } from '../../replay/sub-feature.js';
import { subFeatureJson, subFeatureText } from '../../report/upkeep.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { open } from '../open.js';
import { print, printJson, style } from '../output.js';

export function define(program: Command): void {
  staticCommand(program, {
    usage: 'show <id>',
    summary: 'print a sub-feature with its recipe, routes and latest result',
    examples: ['featuremap show F07.add'],
  }).action(runShow);
}

async function runShow(id: string, flags: StaticOptions): Promise<void> {
  const shown = await loadSubFeature(await open(flags), id);
  if (flags.format === 'json') printJson(true, subFeatureJson(shown));
  else print(subFeatureText(shown, style));
}
