import { checkVariableName, found, invalid, MAX_SECRET_LENGTH, Store } from '../lib/index.js';

interface Secret {
  name: string;
  value: string;
  version: number;
}

const secrets = new Store<Secret>('secrets');

export function putSecret(name: string, value: string): Secret {
  checkVariableName(name);
  if (value.length > MAX_SECRET_LENGTH) throw invalid(`A secret has at most ${MAX_SECRET_LENGTH} characters`);
  return secrets.save(name, { name, value, version: (secrets.lookup(name)?.version ?? 0) + 1 });
}

export function listSecrets(): Secret[] {
  return secrets.all().sort((a, b) => a.name.localeCompare(b.name));
}

export function revealSecret(name: string): string {
  return found(secrets.lookup(name), 'secret').value;
}

export function deleteSecret(name: string): void {
  found(secrets.lookup(name), 'secret');
  secrets.remove(name);
}
