import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';

/** The options that chose a map and its server. */
export type MapChoice = Pick<WorkspaceOptions, 'config' | 'map' | 'entry'>;

/** As they are written from the repository root. */
export function selectionOf({ options, configFile }: Workspace): MapChoice {
  return { config: options.config === undefined ? undefined : configFile, map: options.map, entry: options.entry };
}

export function selectionWords(selection: MapChoice): string[] {
  return Object.entries(selection).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
}
