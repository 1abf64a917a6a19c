import { inFolder } from '../../repo/paths.js';
import { unique } from '../../support/collections.js';
import { parseJson } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import { selectionWords, type MapChoice } from '../selection.js';

export const HOOKS = ['pre-commit', 'pre-push'] as const;
export type HookName = (typeof HOOKS)[number];

/** The ending of a hook that had to make way, since it is not a shell script that we can add to. */
export const SET_ASIDE = '.before-featuremap';
/** A hook that we made, without our block. */
export const EMPTY_SCRIPT = '#!/bin/sh\n# Made by `featuremap hook install`.\n';

const BEGIN = '# >>> featuremap';
const END = '# <<< featuremap';
const BLOCK = new RegExp(`^${BEGIN}.*\n[^]*?^${END}\n`, 'm');
const SHELL_SHEBANG = /^#!.*[/ ](?:ba|da|k|z)?sh(?: .*)?\n/;

/** Runs featuremap for one project, whose folder the comment at its end names. A block of version 1 has no comment. */
const PROJECT_LINE = /^ {2}(.*featuremap (?:check --staged|hook pre-push).*?)(?: # in (".*"))?$/gm;

export interface HookCommand {
  /** The Node binary and the script that are tried first: an editor's git often has neither on its PATH. */
  program: readonly [node: string, cli: string];
  /** The options that choose the map. */
  selection: MapChoice;
}

/** The settings of git that hold `program` for a hook which is committed, and so must name no path of this machine. */
export const PROGRAM_SETTINGS = ['featuremap.node', 'featuremap.cli'] as const;

export function hasBlock(script: string): boolean {
  return BLOCK.test(script);
}

export function isShellScript(script: string): boolean {
  return SHELL_SHEBANG.test(script);
}

export function withoutBlock(script: string): string {
  return script.replace(BLOCK, '');
}

/** Right below the `#!` line, if there is one, where no `exit` or `exec` of the script can skip it. */
export function withBlock(script: string, block: string): string {
  return withoutBlock(script).replace(/^(#!.*\n)?/, (shebang) => shebang + block);
}

/** The block's command for each project, by the project's folder. */
export function projectsIn(script: string): Map<string, string> {
  const lines = [...(BLOCK.exec(script)?.[0] ?? '').matchAll(PROJECT_LINE)];
  return new Map(
    lines.map(([, command = '', folder]) =>
      folder === undefined ? ['', `${command} || exit`] : [String(parseJson(folder)), command],
    ),
  );
}

export function withoutProject(script: string, folder: string): string {
  const isIts = (line: string): boolean => line.endsWith(` # in ${JSON.stringify(folder)}`);
  return script
    .split('\n')
    .filter((line) => !isIts(line))
    .join('\n');
}

/** One hook serves every branch, also those that lack the project's folder. */
export function projectCommand(hook: HookName, selection: MapChoice): string {
  const words = selectionWords(selection).map((word) => ` ${shellQuote(word)}`);
  const guard = selection.folder === undefined ? '' : `[ ! -d ${shellQuote(selection.folder)} ] || `;
  const verb = hook === 'pre-push' ? 'hook pre-push' : 'check --staged --new --hook';
  return `${guard}${feedOf(hook)}featuremap ${verb}${words.join('')} || exit`;
}

function feedOf(hook: HookName): string {
  return hook === 'pre-push' ? `printf '%s\\n' "$featuremap_refs" | ` : '';
}

/**
 * Runs the rest of the script first, so that what a formatter stages is judged too. Sourcing keeps `$0`, by which
 * hook managers find their job, and the status is read afterwards because `||` would turn `set -e` off.
 * Without a `program`, it is read from git's config.
 */
export function hookBlock(
  hook: HookName,
  program: HookCommand['program'] | undefined,
  projects: ReadonlyMap<string, string>,
  setAside: boolean,
): string {
  const [node, cli] = program?.map(shellQuote) ?? PROGRAM_SETTINGS.map((name) => `"$(git config ${name})"`);
  const feed = feedOf(hook);
  const earlier = [
    `${feed}(featuremap_hook=1; . "$0")`,
    ...(setAside ? [`[ ! -x "$0${SET_ASIDE}" ] || ${feed}"$0${SET_ASIDE}" "$@"`] : []),
  ];
  const installed = unique(['', ...projects.keys()]).map((folder) =>
    shellQuote(inFolder(folder, 'node_modules/.bin/featuremap')),
  );
  const body = [
    ...(hook === 'pre-push' ? ['featuremap_refs=$(cat)'] : []),
    ...earlier.flatMap((command) => [
      command,
      'featuremap_status=$?; [ $featuremap_status = 0 ] || exit $featuremap_status',
    ]),
    'featuremap() {',
    `  if [ -x ${node} ] && [ -f ${cli} ]; then ${node} ${cli} "$@"`,
    ...installed.map((path) => `  elif [ -x ${path} ]; then ${path} "$@"`),
    '  else command featuremap "$@"; fi',
    '}',
    ...[...projects].map(([folder, command]) => `${command} # in ${JSON.stringify(folder)}`),
    'exit',
  ];
  const head = [
    `${BEGIN} (version 2; \`featuremap hook uninstall\` removes it)`,
    'if [ -z "${featuremap_hook-}" ]; then',
  ];
  return [...head, ...body.map((line) => `  ${line}`), 'fi', END, ''].join('\n');
}
