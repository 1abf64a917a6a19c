import type { Identities } from '../../config/identity-keys.js';
import { identityFault } from '../../grammar/values.js';
import { runText } from '../shell/builtins.js';
import type { Shell } from '../shell/shell.js';
import { isKnown, type Field } from '../shell/values.js';

/** `--as NAME` may run the identity's login, whose calls then count as the script's own. Any may, for an unknown name. */
export function followLogin(shell: Shell, { text, at }: Field, identities: Identities = {}): void {
  const fault = isKnown(text) ? identityFault(text, Object.keys(identities)) : undefined;
  if (fault) shell.notes.mistake('badArguments', fault, at);
  for (const [name, { login }] of Object.entries(identities)) {
    if ((isKnown(text) && name !== text) || shell.logins.has(name)) continue;
    shell.logins.add(name);
    const frame = {
      errexit: 'off',
      unwatched: undefined,
      foreign: true,
      probing: false,
      login: name,
      positional: { fields: [] },
    } as const;
    shell.subshell(frame, () => runText(shell, { text: login, at }));
  }
}
