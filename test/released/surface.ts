// All that a program can be written against, each item as one line of text.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtinRules } from '../../rules/index.js';
import { createProgram } from '../../src/cli/program.js';
import { configJsonSchema } from '../../src/config/json-schema.js';
import * as library from '../../src/index.js';
import { PROJECT_ROOT, repository } from '../support/repository.js';
import { project } from './project.js';

const sorted = (items: string[]) => [...new Set(items)].sort();

export function exported() {
  const types = readFileSync(join(PROJECT_ROOT, 'src/index.ts'), 'utf8')
    .match(/(?<=\{)[^}]*/g)!
    .flatMap((names) => names.split(',').map((name) => name.trim().split(' ').at(-1)!));
  return sorted([...Object.keys(library), ...types.filter(Boolean)]);
}

export async function flags() {
  const below = (command, words: string): string[] => [
    words,
    ...command.options.flatMap(({ short, long, argChoices = [] }) => [
      ...[short, long].filter(Boolean).map((flag) => `${words} ${flag}`),
      ...argChoices.map((choice) => `${words} ${long} ${choice}`),
    ]),
    ...command.commands.flatMap((child) => below(child, `${words} ${child.name()}`)),
  ];
  const verbs = library.VERBS.flatMap((verb) => verb.flags.map(({ name }) => `featuremap ${verb.name} --${name}`));
  return sorted([...below(await createProgram(), 'featuremap'), ...verbs]);
}

export function configKeys() {
  const below = (schema, path: string): string[] => [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
      path + key,
      ...below(inner, `${path}${key}.`),
    ]),
    ...(schema.additionalProperties ? below(schema.additionalProperties, `${path}*.`) : []),
    ...(schema.anyOf ?? []).flatMap((option) => below(option, path)),
  ];
  return sorted(below(configJsonSchema(), ''));
}

export const ruleNames = () => sorted(builtinRules.map(({ name }) => name));

const COMMANDS = [
  'routes',
  'routes --explain GET_/pets',
  'check --base HEAD~1 --new',
  'check --fix --dry-run',
  'explain',
  'explain route/stale',
  'ids',
  'diff HEAD~1',
  'contract diff HEAD~1:openapi.json openapi.json',
  'contract parity upstream.json',
  'affected --base HEAD~1',
  'owners src/app.js',
  'baseline',
  'run --dry-run',
  'run',
  'results show',
  'results history',
  'coverage',
  'comment --base HEAD~1 --results .featuremap/latest.json',
  'report',
  'snapshot',
  'hook install',
  'hook uninstall',
  'ids F99',
];

function keysOf(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, inner]) => keysOf(inner, `${path}.${key}`));
}

/** Each command's exit code, and the path to each value that it prints. */
export function jsonKeys() {
  const describe = (repo, command: string) => {
    const words = command.split(' ').map((word) => word.replace('_', ' '));
    const { status, json } = repo.featuremap(...words, '--format', 'json');
    return [`${command}: exit ${status}`, ...keysOf(json(), `${command}: `)];
  };
  const mapped = project();
  const unmapped = repository({ 'src/app.js': mapped.read('src/app.js') });
  return sorted([...COMMANDS.flatMap((command) => describe(mapped, command)), ...describe(unmapped, 'init')]);
}
