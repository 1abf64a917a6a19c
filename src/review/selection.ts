import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';

/** The options that chose a map and its server. */
export interface MapChoice extends Pick<WorkspaceOptions, 'config' | 'map' | 'entry'> {
  /** The project's, where it is not the top of the repository. */
  folder?: string;
}

/** As they are written from the top of the repository. */
export function selectionOf({ options, configFile, git }: Workspace): MapChoice {
  const config = options.config === undefined ? undefined : configFile;
  return { folder: git?.folder || undefined, config, map: options.map, entry: options.entry };
}

export function selectionWords({ folder, ...options }: MapChoice): string[] {
  const words = Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
  return folder === undefined ? words : ['-C', folder, ...words];
}
