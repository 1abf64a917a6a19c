import { Option, type Command } from 'commander';
import type { WorkspaceOptions } from '../workspace/workspace.js';

/** The options of every static command, as commander hands them over. */
export interface StaticOptions<Format extends string = 'text' | 'json'> extends Omit<WorkspaceOptions, 'cwd' | 'tree'> {
  C?: string;
  format: Format;
}

export interface CommandSpec {
  /** With its arguments: `diff <base> [head]`. */
  usage: string;
  summary: string;
  /** Whole command lines, shown under `--help`. */
  examples: [string, ...string[]];
  /** The first is the default. Default: text and json. */
  formats?: string[];
  /** It refuses `--rev`, which the help then leaves out. */
  needsFilesOnDisk?: boolean;
}

/** Adds a command that takes no options of the repository. */
export function plainCommand(parent: Command, { usage, summary, examples }: CommandSpec): Command {
  const heading = examples.length === 1 ? 'Example' : 'Examples';
  return parent
    .command(usage)
    .description(summary)
    .addHelpText('after', `\n${heading}:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

/** Adds a command with the options that every static command takes. Its action should import its code when it runs. */
export function staticCommand(parent: Command, spec: CommandSpec): Command {
  const formats = spec.formats ?? ['text', 'json'];
  return plainCommand(parent, spec)
    .optionsGroup('Common options:')
    .option('-C <dir>', 'work in this checkout, bare repository or folder')
    .addOption(
      new Option('--rev <rev>', 'read this commit instead of the work tree').hideHelp(spec.needsFilesOnDisk ?? false),
    )
    .option('--staged', 'read the index instead of the work tree')
    .option('--config <file>', 'use this config instead of featuremap.yaml')
    .option('--map <dir>', 'the map folder, from the repository root')
    .option('--entry <path>', "the server's entry, from the repository root")
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0]))
    .option('--no-cache', 'neither read nor write the cache')
    .optionsGroup('Options:');
}

export const BASE_HELP = 'compare from the merge base of this revision and HEAD';

export function footprintsOption(): Option {
  return new Option('--no-footprints', 'select by references alone, whatever `run --record` has kept');
}

export function rulesOption(): Option {
  return new Option('--rules <file>', 'load your own rules from this JavaScript module (repeatable)').argParser(
    (file: string, earlier: string[] = []) => [...earlier, file],
  );
}
