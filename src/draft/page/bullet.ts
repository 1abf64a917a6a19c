// The text of a drafted recipe, and how to tell that nobody has changed it since.
import type { Route } from '../../routes/route.js';
import { spellRoute } from '../../routes/route.js';
import { fingerprint } from '../../support/hash.js';
import { printable } from '../../support/text.js';

export const DRAFT_MARKER = ', blocked: draft';
export const UNREVIEWED = "Drafted from today's behaviour. Delete this line once you have seen that it is right.";

/** `# draft v1 3fa9c1d2: POST /pets, bad body`. The digits stand for the rest of the script, and the `Requires:` line. */
const SEAL = /^# draft v1 ([\da-f]{8}): (.*?)\s*$/;

export interface Bullet {
  /** The bold label, without the marker. */
  label: string;
  isDraft: boolean;
  /** Lines between the label and the script. */
  prose: string[];
  requires: string[];
  script: string[];
  /** Of a draft that may be written anew: what it is a draft of. */
  subject?: string;
}

export function bulletText({ label, isDraft, prose, requires, script, subject }: Bullet): string {
  const seal = isDraft && subject !== undefined ? [`# draft v1 ${digestOf(requires, script)}: ${subject}`] : [];
  const required = requires.length > 0 ? [`Requires: ${requires.map((id) => `\`${id}\``).join(', ')}`] : [];
  const marked = isDraft ? label.replace(/\.?(\*\*|__)$/, `${DRAFT_MARKER}.$1`) : label;
  const below = [...prose, ...required, '```sh', ...seal, ...script, '```'];
  return [`- ${marked}`, ...below.map((line) => line && `  ${line}`)].join('\n');
}

/** What a script is a draft of, unless it has been edited. */
export function sealedSubject(
  requires: readonly string[],
  [first = '', ...script]: readonly string[],
): string | undefined {
  const [, digest, subject] = SEAL.exec(first) ?? [];
  return digest === digestOf(requires, script) ? subject : undefined;
}

/** A formatter may change indents and blank lines. */
function digestOf(requires: readonly string[], script: readonly string[]): string {
  const lines = [...requires, ...script].map((line) => line.trim()).filter(Boolean);
  return fingerprint(lines.join('\n')).slice(0, 8);
}

export function labelFor(title: string, id: string): string {
  return `**${title} (\`${id}\`).**`;
}

/** As inline code, whatever its path holds. */
export function routeCode(route: Route): string {
  const text = printable(spellRoute(route)).replace(/\s/g, ' ');
  const fence = '`'.repeat(Math.max(0, ...[...text.matchAll(/`+/g)].map(([run]) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}
