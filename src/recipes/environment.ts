import type { RecipeConfig } from '../config/recipe-keys.js';
import { UNKNOWN_PART } from '../routes/match.js';
import { SERVER_URL } from './shell/values.js';
import { Variables } from './shell/variables.js';

const FROM_BASH =
  /^(?:_|BASH\w*|COMP_\w+|COLUMNS|LINES|DIRSTACK|EPOCH(?:REALTIME|SECONDS)|E?UID|FUNCNAME|GROUPS|HOST(?:NAME|TYPE)|IFS|LINENO|MACHTYPE|(?:OLD)?PWD|OPT(?:ARG|ERR|IND)|OSTYPE|PIPESTATUS|PPID|PS[0-4]|S?RANDOM|REPLY|SECONDS|SHELL(?:OPTS)?|SHLVL)$/;
const FROM_SYSTEM =
  /^(?:HOME|USER|LOGNAME|LANG|TERM|TZ|TMPDIR|EDITOR|CI|VIRTUAL_ENV|(?:PYTHON|NODE_|LD_LIBRARY_|GO)?PATH|(?:LC|XDG|GITHUB|RUNNER)_\w+|(?:https?|no|all)_proxy|(?:HTTPS?|NO|ALL)_PROXY)$/;
const FROM_RUNNER = ['FEATUREMAP_RUN', 'FEATUREMAP_KEY', 'FEATUREMAP_STATE', 'FEATUREMAP_TMP'];
const CREDENTIAL = /^[A-Z\d_]+_(?:KEY|TOKEN|SECRET|PASSWORD)$/;

/** What is set before the preconditions run. */
export function initialVariables({ variables = [], urlVariables = [] }: RecipeConfig): Variables {
  const initial = new Variables();
  const supply = (name: string, text: string): void =>
    initial.set(name, { items: [{ text }], setBy: [], exported: true });
  for (const name of [...FROM_RUNNER, ...variables]) supply(name, UNKNOWN_PART);
  for (const name of ['FEATUREMAP_URL', ...urlVariables]) supply(name, SERVER_URL);
  return initial;
}

/** Bash or any system sets it, whatever the recipes do. */
export function isAlwaysSet(name: string): boolean {
  return FROM_BASH.test(name) || FROM_SYSTEM.test(name);
}

/** Named as the user's credentials are, or after an outside harness: `CTL_RUN` for `ctl`, `PET_SHOP_URL` for `run-pet-shop`. */
export function looksSupplied(name: string, { commands = [] }: RecipeConfig): boolean {
  const [prefix, rest] = name.split('_');
  const words = commands.flatMap((command) => command.toUpperCase().split(/[\W_]/));
  return CREDENTIAL.test(name) || (rest !== undefined && words.includes(prefix!));
}
