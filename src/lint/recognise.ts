import { nameOf } from '../repo/paths.js';
import type { Tree } from '../repo/tree.js';
import { pathShape } from '../routes/route.js';
import { groupBy } from '../support/collections.js';
import { fingerprint } from '../support/hash.js';
import type { Place } from '../support/position.js';
import { lineReader } from './lines.js';
import type { Finding, Severity } from './rule.js';

type Described = Pick<Finding, 'rule' | 'file' | 'message'>;

/** A finding of another time, when its lines may have been elsewhere. */
export interface Known extends Described {
  severity?: Severity;
  /** What `codeReader` gave for its line. Asked only to tell findings with one message apart. */
  code: () => string | undefined;
}

/** What a finding says, without what may change around it: its file's name and the names of path parameters. */
export function gist({ rule, file, message }: Described): string {
  return `${rule} ${pathShape(message.replaceAll(file, '').replaceAll(nameOf(file), ''))}`;
}

/** A short fingerprint of the text at a place. */
export function codeReader(tree: Tree): (place: Place) => string {
  const lineAt = lineReader(tree);
  return (place) => fingerprint(lineAt(place)?.trim() ?? '').slice(0, 8);
}

/** Pairs each finding with at most one known one. Returns the findings and the known ones that are left. */
export function recognise<K extends Known>(
  findings: readonly Finding[],
  known: readonly K[],
  tree: Tree,
): { fresh: Finding[]; gone: K[] } {
  const [fresh, gone] = [new Set(findings), new Set(known)];
  const codeAt = codeReader(tree);
  const pair = (keyOfFinding: (finding: Finding) => string, keyOfKnown: (old: K) => string | undefined): void => {
    const candidates = groupBy([...gone].reverse(), keyOfKnown);
    for (const finding of fresh) {
      const alike = candidates.get(keyOfFinding(finding)) ?? [];
      // What was only a warning does not excuse an error.
      const index = alike.findLastIndex((old) => old.severity !== 'warn' || finding.severity === 'warn');
      if (index < 0) continue;
      gone.delete(alike.splice(index, 1)[0] as K);
      fresh.delete(finding);
    }
  };

  const inFile = (item: Described): string => `${item.file}\0${gist(item)}`;
  const [now, before] = [groupBy(findings, inFile), groupBy(known, inFile)];
  const ambiguous = (key: string): boolean =>
    now.has(key) && before.has(key) && now.get(key)?.length !== before.get(key)?.length;
  const withCode = (item: Described, code: () => string | undefined): string =>
    ambiguous(inFile(item)) ? `${inFile(item)}\0${code()}` : inFile(item);
  pair(
    (finding) => withCode(finding, () => codeAt(finding)),
    (old) => withCode(old, old.code),
  );
  pair(inFile, inFile);
  // A route rule's message names its route, wherever that moves. Other findings move only with their file.
  pair(gist, (old) => (old.rule.startsWith('route/') || !tree.has(old.file) ? gist(old) : undefined));
  return { fresh: [...fresh], gone: [...gone] };
}
