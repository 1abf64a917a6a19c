import { MAX_NAME_LENGTH } from './constants.js';
import { invalid } from './errors.js';

export function checkName(name: string): string {
  if (name.length > MAX_NAME_LENGTH) throw invalid(`A name has at most ${MAX_NAME_LENGTH} characters`);
  if (!/^[a-z0-9][a-z0-9.-]*$/.test(name)) throw invalid('A name holds lower-case letters, digits, dots and dashes');
  return name;
}

export function checkVariableName(name: string): string {
  if (!/^[A-Z][A-Z0-9_]*$/.test(name)) throw invalid('A secret is named like an environment variable');
  return name;
}

/** The example calls out to this machine only. */
export function checkUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== 'http:' || !['127.0.0.1', 'localhost'].includes(parsed.hostname)) {
    throw invalid('The URL must be http on 127.0.0.1 or localhost');
  }
  return url;
}
