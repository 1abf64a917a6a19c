import { Option, type Command } from 'commander';
import { lstatSync } from 'node:fs';
import { loadContract, type Contract } from '../../contract/contract.js';
import { documentFile } from '../../contract/outline.js';
import { differencesFromDocument, differencesFromRoutes, type Differences } from '../../contract/parity/differences.js';
import { draftPolicy } from '../../contract/parity/draft.js';
import { judgeParity } from '../../contract/parity/judge.js';
import { parsePolicy, type ParityPolicy } from '../../contract/parity/policy.js';
import { readText } from '../../repo/tree.js';
import { parityJson } from '../../report/json.js';
import { parityText } from '../../report/parity.js';
import { loadRoutes } from '../../source/load-routes.js';
import { UsageError } from '../../support/errors.js';
import { writeAtomically } from '../../support/files.js';
import { count, shellQuote } from '../../support/text.js';
import { staticCommand, type StaticOptions } from '../define.js';
import { findNamedFile, locateNamed } from '../named-files.js';
import { open } from '../open.js';
import { note, print, printJson, style } from '../output.js';
import { openContract } from './contract-diff.js';

export interface ParityOptions extends StaticOptions {
  policy?: string;
  draft?: string;
  routes?: boolean;
  complete?: boolean;
}

export function define(contract: Command): void {
  staticCommand(contract, {
    usage: 'parity <upstream> [ours]',
    summary: 'hold a port against the OpenAPI document of the API that it replaces',
    examples: [
      'featuremap contract parity upstream.json --draft parity.yaml',
      'featuremap contract parity upstream.json openapi.json --policy parity.yaml',
    ],
  })
    .option('--policy <file>', 'the differences that are known; any other fails')
    .addOption(new Option('--draft <file>', 'write a policy that lists every difference').conflicts('policy'))
    .option('--routes', 'take our side from the route table, even where the config names a document')
    .option('--complete', 'fail too while a required operation is missing')
    .action(parityCommand);
}

async function parityCommand(
  upstreamName: string,
  oursName: string | undefined,
  options: ParityOptions,
): Promise<void> {
  if (oursName !== undefined && options.routes)
    throw new UsageError(`--routes and ${oursName} both name our side`, 'pass one of them');
  const upstream = await openContract(upstreamName, options);
  if (upstream.operations.length === 0)
    throw new UsageError(`${upstreamName} has no operations`, 'name the file that holds `paths`');
  const differences =
    oursName === undefined
      ? await differencesOfProject(upstream, options)
      : differencesFromDocument(upstream, await openContract(oursName, options));
  const policy =
    options.draft === undefined
      ? readPolicy(options)
      : writeDraft(options.draft, draftPolicy(differences, upstream.sha256), options);

  const parity = judgeParity(differences, policy, upstream.sha256);
  const ok = parity.ok && !(options.complete && parity.dispositions.required.length > 0);
  if (options.format === 'json') printJson(ok, { ...parityJson(parity), sha256: upstream.sha256 });
  else print(parityText(parity, style));
  if (!parity.ok && options.policy === undefined && options.format === 'text')
    note('help: --draft FILE writes a policy that lists these differences, for --policy FILE');
  if (!ok) process.exitCode = 1;
}

async function differencesOfProject(upstream: Contract, options: ParityOptions): Promise<Differences> {
  const workspace = await open(options);
  const file = options.routes ? undefined : documentFile(workspace);
  if (file !== undefined) return differencesFromDocument(upstream, await loadContract(workspace.tree, file));
  const { routes, unresolved } = await loadRoutes(workspace);
  if (unresolved.length > 0)
    note(
      `note: with ${count(unresolved.length, 'unresolved registration')}, a missing operation may only be out of sight; see \`featuremap routes\``,
    );
  return differencesFromRoutes(upstream, routes);
}

function readPolicy(options: ParityOptions): ParityPolicy {
  if (options.policy === undefined) return {};
  const { tree, file } = findNamedFile(options.policy, options);
  const text = readText(tree, file);
  if (text === undefined) throw new UsageError(`there is no policy file ${options.policy}`, 'write one with --draft');
  return parsePolicy(options.policy, text);
}

function writeDraft(name: string, text: string, options: ParityOptions): ParityPolicy {
  const location = locateNamed(name, options);
  if (lstatSync(location, { throwIfNoEntry: false }))
    throw new UsageError(`${name} exists already`, 'draft to another file, and copy over what you need');
  writeAtomically(location, text);
  note(`Wrote ${name}. Review it, then pass --policy ${shellQuote(name)}.`);
  return parsePolicy(name, text);
}
