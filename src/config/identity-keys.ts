import * as z from 'zod/mini';
import { key } from './fields.js';

const header = z
  .string()
  .check(z.regex(/^[\w!#$%&'*+.^`|~-]+:[^\r\n]+$/, "expected a header such as 'Authorization: Bearer ${CREDENTIAL}'"));

const identity = z.strictObject({
  login: z.string().check(z.describe('A shell command that logs in and prints the credential. It runs once a server.')),
  header: key(
    'The header, or headers, with ${CREDENTIAL} where the credential goes. Default: a bearer token, or none with `cookies`.',
    z.union([header, z.array(header)], "expected 'Name: value', or a list of such headers"),
  ),
  cookies: key('Send the cookies that the `api` calls of the login received.', z.boolean()),
});

export const identityKeys = {
  identities: key(
    'Who `api --as NAME` and `ws --as NAME` can call as.',
    z.record(
      z.string().check(z.regex(/^\w[\w.-]{0,99}$/, 'expected a name of letters, digits, dots, dashes and underscores')),
      identity,
    ),
  ),
};

export type Identity = z.infer<typeof identity>;
export type Identities = Record<string, Identity>;
