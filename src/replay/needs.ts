import type { Config } from '../config/schema.js';
import { getOrCreate } from '../support/collections.js';
import { shellQuote } from '../support/text.js';
import { userEnvironment, withScratch, type ReplayContext } from './context.js';
import { describeEnding, runBash } from './shell.js';

const CHECK_SECONDS = 60;

type Setting = Pick<ReplayContext, 'cwd' | 'config' | 'variables' | 'signal'>;
type Need = NonNullable<Config['needs']>[string];

/** Answers why a word of a `Needs:` line is not met here, if it is not. Each is tried once. */
export function needChecker(setting: Setting, { execute = true } = {}): (word: string) => Promise<string | undefined> {
  const declared = new Map(Object.entries(setting.config.needs ?? {}));
  const env = userEnvironment(setting.variables);
  const answers = new Map<string, Promise<string | undefined>>();
  const run = (command: string): ReturnType<typeof runBash> =>
    withScratch((folder) => runBash(['-c', command], { ...setting, env, folder, timeoutSeconds: CHECK_SECONDS }));

  async function lacking(word: string, need: Need | undefined): Promise<string | undefined> {
    if (!need) {
      if (typeof env[word] === 'string' && env[word] !== '') return undefined;
      const found = (await run(`type -P -- ${shellQuote(word)}`)).exitCode === 0;
      return found ? undefined : 'no program or variable has that name, and `needs` in the config does not describe it';
    }
    const unset = need.env?.find((name) => !env[name]);
    if (unset) return `${unset} is not set`;
    const result = need.check !== undefined && execute ? await run(need.check) : undefined;
    return result && result.exitCode !== 0 ? `\`${need.check}\` ${describeEnding(result)}` : undefined;
  }

  return (word) =>
    getOrCreate(answers, word, () => lacking(word, declared.get(word)).then((why) => why && `needs ${word}: ${why}`));
}
