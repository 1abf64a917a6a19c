// `run --validate`: a response that contradicts the OpenAPI document fails its recipe.
import { loadDocument } from '../contract/document.js';
import { documentFile } from '../contract/outline.js';
import { ResponseChecker, type SeenResponse, type Violation } from '../contract/responses.js';
import { textOf } from '../grammar/operators.js';
import type { RouteCall } from '../recipes/model.js';
import { parseRoute } from '../routes/route.js';
import { redactFailure, redactorFor } from '../runtime/redact.js';
import { startKeepingResponses, takeResponses } from '../runtime/responses.js';
import type { Run } from '../runtime/run.js';
import { servedDocument } from '../runtime/served-document.js';
import { getOrCreate } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import { cut } from '../verbs/outcome.js';
import type { Workspace } from '../workspace/workspace.js';
import type { ReplayContext } from './context.js';
import type { ScriptVerdict } from './judge.js';
import { mayHaveMade } from './written-call.js';

const MAX_SHOWN_CHARACTERS = 500;

/** A script's first response that contradicts the document, and the line of the call, where that can be told. */
export interface Contradiction extends ScriptVerdict {
  line?: number;
}

/** Call it before a script, and call what it gives afterwards. */
export type Validation = (run: Run) => Promise<(calls: readonly RouteCall[]) => Contradiction | undefined>;

export async function validationFor(
  workspace: Workspace,
  context: Pick<ReplayContext, 'routeOf'>,
): Promise<Validation> {
  const checkerFor = await checkerSource(workspace);
  return async (run) => {
    const checker = await checkerFor(run);
    startKeepingResponses(run);
    return (calls) => {
      for (const response of takeResponses(run)) {
        const violation = checker.check(response, parseRoute(context.routeOf(response.method, response.path) ?? ''));
        if (violation) return contradictionOf(run, violation, response, calls);
      }
      return undefined;
    };
  };
}

/** The document in the repository is the promise. Without one, each server is held to the one that it serves. */
async function checkerSource(workspace: Workspace): Promise<(run: Run) => Promise<ResponseChecker>> {
  const { config, configFile, tree } = workspace;
  if (config.harness) throw new UsageError('--validate cannot see the responses of an outside harness');
  const file = documentFile(workspace);
  if (file !== undefined) {
    const checker = new ResponseChecker(await loadDocument(tree, file));
    return () => Promise.resolve(checker);
  }
  const path = config.server?.openapi;
  if (path === undefined) {
    throw new UsageError(
      '--validate needs an OpenAPI document',
      `in ${configFile}, set \`openapi\` to its file, or \`server.openapi\` to the path that serves it`,
    );
  }
  const byText = new Map<string, ResponseChecker>();
  const byRun = new WeakMap<Run, Promise<ResponseChecker>>();
  return (run) =>
    getOrCreate(byRun, run, async () => {
      const { document } = await servedDocument(run, path);
      return getOrCreate(byText, document.sha256, () => new ResponseChecker(document));
    });
}

function contradictionOf(
  run: Run,
  violation: Violation,
  response: SeenResponse,
  calls: readonly RouteCall[],
): Contradiction {
  const { operation, place, expected } = violation;
  const seen = violation.actual === undefined ? 'nothing' : JSON.stringify(violation.actual);
  const { actual } = redactFailure({ check: place, expected, actual: seen }, redactorFor(run));
  return {
    status: 'fail',
    problem: {
      message: `the ${response.status} of ${operation} contradicts the OpenAPI document`,
      expected: `${place} ${expected}`,
      actual: `${place} ${textOf(cut(actual, MAX_SHOWN_CHARACTERS))}`,
    },
    line: calls.find((call) => mayHaveMade(call, response))?.span.line,
  };
}
