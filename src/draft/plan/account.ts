import { cleanPath } from '../../repo/paths.js';
import { readSource } from '../../repo/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Data } from '../call.js';
import { slugOf } from '../names.js';

/** What someone logs in with, by field. */
export type Account = Record<string, Data>;

const JSON_FIELD = /"(\w+)"\s*:\s*"([^"\\$]+)"/g;
const FORM_FIELD = /--form[ =]['"]?(\w+)=([^\s'"$\\]+)(?=['"\s]|$)/g;

/** The literal fields of each identity's login. A value that comes from a variable is a secret, and stays there. */
export function accountsOf({ config, tree }: Workspace): Account[] {
  return Object.values(config.identities ?? {}).map(({ login }) => {
    const file = cleanPath(/--json-file[ =]['"]?([^\s'"]+)/.exec(login)?.[1] ?? '');
    const text = `${login}\n${(file && readSource(tree, file)) ?? ''}`;
    const fields = [...text.matchAll(JSON_FIELD), ...text.matchAll(FORM_FIELD)];
    return Object.fromEntries(fields.map(([, name = '', value = '']) => [name, value]));
  });
}

/** What an account has for a field: `current_password` is its password, and a `username` may be its address. */
export function accountValue(account: Account, name: string, fields: readonly string[]): Data | undefined {
  const find = (names: RegExp): Data | undefined =>
    Object.entries(account).find(([key]) => names.test(slugOf(key)))?.[1];
  const words = slugOf(name);
  const asksForOld = fields.some((field) => /^(current|old)-password$/.test(slugOf(field)));
  if (/^(current|old)-password$/.test(words) || (words === 'password' && !asksForOld)) return find(/^password$/);
  if (!/^(e-?mail|user-?name|login)$/.test(words)) return undefined;
  return find(new RegExp(`^${words}$`)) ?? find(/^(e-?mail|user-?name|login)$/);
}
