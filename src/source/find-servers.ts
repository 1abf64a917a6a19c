import { derive, perWorkspace } from '../workspace/derive.js';

export interface Server {
  entry: string;
  framework: string;
}

/** The servers in the repository, by their entries. */
export const findServers = perWorkspace((workspace): Promise<Server[]> =>
  derive(workspace, ['servers', workspace.config.settings], async (recorded) =>
    (await import('./search.js')).searchServers(recorded),
  ),
);
