import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ParityOptions } from '../commands/contract-parity.js';
import type { DiffOptions } from '../commands/diff.js';
import { plainCommand, staticCommand, type StaticOptions } from '../define.js';

const GATES = ['breaking', 'added', 'removed', 'deprecated', 'any'] as const;
export type Gate = (typeof GATES)[number];

function parseGates(text: string, earlier: Gate[] = []): Gate[] {
  const gates = text.split(',').map((word) => GATES.find((gate) => gate === word.trim()));
  if (gates.every((gate) => gate !== undefined)) return [...earlier, ...gates];
  throw new InvalidArgumentError(`Choose from ${GATES.join(', ')}.`);
}

export function addContractCommands(program: Command): void {
  staticCommand(program, {
    usage: 'diff <base> [head]',
    summary: 'show what happened to the routes and the contract between two versions',
    examples: [
      'featuremap diff HEAD',
      'featuremap diff v1.2 v1.3',
      'featuremap diff origin/main...HEAD --fail-on breaking',
    ],
  })
    .option('--fail-on <kinds>', `exit 1 on any of these, separated by commas: ${GATES.join(', ')}`, parseGates)
    .action(async (base: string, head: string | undefined, options: DiffOptions) =>
      (await import('../commands/diff.js')).diffCommand(base, head, options),
    );

  const contract = plainCommand(program, {
    usage: 'contract',
    summary: 'compare OpenAPI documents',
    examples: ['featuremap contract diff main:openapi.json openapi.json'],
  });

  staticCommand(contract, {
    usage: 'diff <old> <new>',
    summary: 'list the changes between two OpenAPI documents, each a file or REV:path; exit 1 if one is breaking',
    examples: ['featuremap contract diff old.yaml new.yaml', 'featuremap contract diff main:openapi.json openapi.json'],
  }).action(async (before: string, after: string, options: StaticOptions) =>
    (await import('../commands/contract-diff.js')).contractDiffCommand(before, after, options),
  );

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
    .action(async (upstream: string, ours: string | undefined, options: ParityOptions) =>
      (await import('../commands/contract-parity.js')).parityCommand(upstream, ours, options),
    );
}
