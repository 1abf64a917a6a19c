// The first line of a comment says which map it is about, and holds a fingerprint of the rest.
import { fingerprint } from '../support/hash.js';

const MARKER = /^<!-- featuremap:1 key=(\w+) text=(\w+) -->\r?\n/;

export const MARKER_LENGTH = withMarker('', '').length;

export function withMarker(key: string, markdown: string): string {
  return `<!-- featuremap:1 key=${fingerprint(key)} text=${fingerprintOfText(markdown)} -->\n${markdown}`;
}

/** Undefined for a comment that only quotes ours. `intact` says that nobody has added or changed a word. */
export function readMarker(body: string): { key: string; text: string; intact: boolean } | undefined {
  const [line, key = '', text = ''] = MARKER.exec(body) ?? [];
  return line === undefined ? undefined : { key, text, intact: text === fingerprintOfText(body.slice(line.length)) };
}

/** A forge may trim a comment, and change its line ends. */
function fingerprintOfText(markdown: string): string {
  return fingerprint(markdown.replaceAll('\r\n', '\n').trim());
}
