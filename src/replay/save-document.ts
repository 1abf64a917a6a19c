import { join } from 'node:path';
import { createRun, resultsFolder } from '../runtime/create.js';
import { removeRun } from '../runtime/lifecycle.js';
import { printRedactor } from '../runtime/redact.js';
import { urlOf } from '../runtime/run.js';
import { servedDocument } from '../runtime/served-document.js';
import { provide } from '../runtime/services.js';
import { launchServer, startCommandOf } from '../runtime/start.js';
import { readText } from '../repo/tree.js';
import { writeInRepository } from '../support/files.js';
import { library } from '../support/libraries.js';
import { interruptible } from '../verbs/interruption.js';
import type { Workspace } from '../workspace/workspace.js';

/** Starts the server, and writes the OpenAPI document that it serves at `path` to `file`. Says whether that changed it. */
export function saveServedDocument({ root, config, tree }: Workspace, path: string, file: string): Promise<boolean> {
  return interruptible(async (signal) => {
    const run = createRun({ root, config, evidence: join(resultsFolder(root), 'manual', 'contract-save') });
    try {
      startCommandOf(run);
      await provide(run, config.services ?? {}, { signal });
      await launchServer(run, { signal });
      const { text, isJson, document } = await servedDocument(run, path);
      // Indented, a change shows in a diff, and a finding has a line.
      const { parse, stringify } = library('lossless-json');
      const spelt =
        isJson || /\.json$/i.test(file) ? `${stringify(isJson ? parse(text) : document.root, null, 2)}\n` : text;
      // The port differs in every run.
      const saved = printRedactor(run).text(spelt.replaceAll(urlOf(run), 'http://localhost'));
      const changed = readText(tree, file) !== saved;
      if (changed) writeInRepository(root, file, saved);
      return changed;
    } finally {
      await removeRun(run);
    }
  });
}
