import { shellQuote } from '../../support/text.js';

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

export interface HookCommand {
  /** The Node binary and the script that are tried first: an editor's git often has neither on its PATH. */
  program: readonly [node: string, cli: string];
  /** Options that choose the map, such as `--config FILE`. */
  options: readonly string[];
}

export function hasBlock(script: string): boolean {
  return BLOCK.test(script);
}

export function isShellScript(script: string): boolean {
  return SHELL_SHEBANG.test(script);
}

export function withoutBlock(script: string): string {
  return script.replace(BLOCK, '');
}

/** Right below the `#!` line, where no `exit` or `exec` of the script can skip it. */
export function withBlock(script: string, block: string): string {
  return withoutBlock(script).replace('\n', () => `\n${block}`);
}

/**
 * Runs the rest of the script first, so that what a formatter stages is judged too. Sourcing keeps `$0`, by which
 * hook managers find their job, and the status is read afterwards because `||` would turn `set -e` off.
 */
export function hookBlock(hook: HookName, { program, options }: HookCommand, setAside: boolean): string {
  const [node, cli] = program.map(shellQuote);
  const words = options.map((word) => ` ${shellQuote(word)}`).join('');
  const pushing = hook === 'pre-push';
  const feed = pushing ? `printf '%s\\n' "$featuremap_refs" | ` : '';
  const earlier = [
    `${feed}(featuremap_hook=1; . "$0")`,
    ...(setAside ? [`[ ! -x "$0${SET_ASIDE}" ] || ${feed}"$0${SET_ASIDE}" "$@"`] : []),
  ];
  const body = [
    ...(pushing ? ['featuremap_refs=$(cat)'] : []),
    ...earlier.flatMap((command) => [
      command,
      'featuremap_status=$?; [ $featuremap_status = 0 ] || exit $featuremap_status',
    ]),
    'featuremap() {',
    `  if [ -x ${node} ] && [ -f ${cli} ]; then ${node} ${cli} "$@"`,
    '  elif [ -x node_modules/.bin/featuremap ]; then node_modules/.bin/featuremap "$@"',
    '  else command featuremap "$@"; fi',
    '}',
    `${feed}featuremap ${pushing ? 'hook pre-push' : 'check --staged --new --hook'}${words}`,
    'exit',
  ];
  const head = [
    `${BEGIN} (version 1; \`featuremap hook uninstall\` removes it)`,
    'if [ -z "${featuremap_hook-}" ]; then',
  ];
  return [...head, ...body.map((line) => `  ${line}`), 'fi', END, ''].join('\n');
}
