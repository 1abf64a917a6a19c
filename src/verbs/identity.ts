// `--as NAME`: what a call sends as one of the config's identities.
import type { Identity } from '../config/identity-keys.js';
import { identityFault, splitPair } from '../grammar/values.js';
import { expandAll } from '../runtime/environment.js';
import { loginFile, loginsUnderWay, readLogin } from '../runtime/logins.js';
import { UsageError } from '../support/errors.js';
import type { VerbCall } from './call.js';

const BEARER = 'Authorization: Bearer ${CREDENTIAL}';

export interface Credentials {
  headers: [name: string, value: string][];
  /** The file of the identity's cookies, if it has any. */
  jar?: string;
  /** They predate a restart, so a refusal may only mean that the server has forgotten them. */
  mayBeVoid: boolean;
}

/**
 * Logs in if nobody has yet. `renew` also replaces a login from before a restart. One that goes by cookie is always
 * replaced, since a server takes an unknown cookie for a visitor's and does not refuse it.
 */
export async function credentialsOf(call: VerbCall, { renew = false } = {}): Promise<Credentials | undefined> {
  const name = call.text('as');
  if (name === undefined) return undefined;
  const { run } = call;
  const identity = identityNamed(call, name);
  const templates = [identity.header ?? (identity.cookies ? [] : BEARER)].flat().map((text) => splitPair(text, ':'));
  const byCookie = identity.cookies || templates.some(([header]) => /^cookie$/i.test(header));

  let login = readLogin(run, name);
  if (!login || (login.predatesRestart && (renew || byCookie))) {
    const needsCredential = templates.some(([, value]) => value.includes('${CREDENTIAL}'));
    login = await (await import('./login.js')).logIn(call, name, { ...identity, needsCredential });
  }
  const variables: NodeJS.ProcessEnv = {
    ...call.surroundings.env,
    FEATUREMAP_KEY: run.key,
    CREDENTIAL: login.credential,
  };
  return {
    headers: templates.flatMap(([header, value]) =>
      Object.entries(expandAll({ [header]: value }, (variable) => variables[variable])),
    ),
    jar: identity.cookies ? loginFile(run, name, 'cookies') : undefined,
    mayBeVoid: login.predatesRestart,
  };
}

/** The file in which the calls of a login collect cookies for their identity. */
export function jarOfLogin({ run, surroundings }: VerbCall): string | undefined {
  const name = loginsUnderWay(surroundings.env).at(-1);
  return name !== undefined && run.identities?.[name]?.cookies ? loginFile(run, name, 'cookies') : undefined;
}

function identityNamed({ run: { identities = {} } }: VerbCall, name: string): Identity {
  const fault = identityFault(name, Object.keys(identities));
  if (fault) throw new UsageError(fault.message, fault.help);
  return identities[name]!;
}
