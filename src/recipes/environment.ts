import type { RecipeConfig } from '../config/recipe-keys.js';
import { UNKNOWN_PART } from '../routes/match.js';
import { SERVER_URL } from './shell/values.js';
import { Variables } from './shell/variables.js';

const FROM_BASH =
  /^(?:_|BASH\w*|COMP_\w+|COLUMNS|LINES|DIRSTACK|EPOCH(?:REALTIME|SECONDS)|E?UID|FUNCNAME|GROUPS|HOST(?:NAME|TYPE)|IFS|LINENO|MACHTYPE|(?:OLD)?PWD|OPT(?:ARG|ERR|IND)|OSTYPE|PIPESTATUS|PPID|PS[0-4]|S?RANDOM|REPLY|SECONDS|SHELL(?:OPTS)?|SHLVL)$/;
const FROM_SYSTEM =
  /^(?:HOME|USER|LOGNAME|LANG|TERM|TZ|TMPDIR|EDITOR|CI|VIRTUAL_ENV|(?:PYTHON|NODE_|LD_LIBRARY_|GO)?PATH|(?:LC|XDG|GITHUB|RUNNER)_\w+|(?:https?|no|all)_proxy|(?:HTTPS?|NO|ALL)_PROXY)$/;
const FROM_RUNNER = ['FEATUREMAP_RUN', 'FEATUREMAP_KEY', 'FEATUREMAP_NAME', 'FEATUREMAP_STATE', 'FEATUREMAP_TMP'];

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

/** Named as the user's keys are: `MODEL_API_KEY`. */
export function isCredential(name: string): boolean {
  return /^[A-Z\d_]+_(?:KEY|TOKEN|SECRET|PASSWORD)$/.test(name);
}

/** `CTL_RUN` for `ctl`, and `PET_SHOP_URL` for `control-pet-shop`, but not `PET_ID`. */
export function isNamedAfterHarness(name: string, { commands = [] }: RecipeConfig): boolean {
  return commands.some((command) => {
    const words = command
      .replace(/\.\w+$/, '')
      .toUpperCase()
      .split(/[\W_]/);
    return words.some((_, index) => name.startsWith(`${words.slice(index).join('_')}_`));
  });
}
