// Multipart forms, written as for curl's -F.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { library } from '../support/libraries.js';
import type { VerbCall } from './call.js';

interface Part {
  name: string;
  bytes: Buffer;
  type?: string;
  filename?: string;
}

const SETTING = /;\s*(?=(?:type|filename)=)/;

export function multipartBody(call: VerbCall): { type: string; bytes: Buffer } {
  const parts = call.inOrder('form', 'file', 'part').map(([flag, name, value]): Part => {
    if (flag === 'form') return { name, bytes: Buffer.from(value) };
    return partOf(call, name, flag === 'file' ? `@${value}` : value);
  });
  const boundary = `featuremap-${randomUUID()}`;
  const pieces = parts.flatMap((part) => [`--${boundary}\r\n${headOf(part)}\r\n`, part.bytes, '\r\n']);
  const bytes = Buffer.concat([...pieces, `--${boundary}--\r\n`].map((piece) => Buffer.from(piece)));
  return { type: `multipart/form-data; boundary=${boundary}`, bytes };
}

/** `TEXT`, `@FILE` to upload it or `<FILE` for its content, then perhaps `;type=TYPE` and `;filename=NAME`. */
function partOf(call: VerbCall, name: string, written: string): Part {
  const [content = '', ...settings] = written.split(SETTING);
  const setting = (key: string): string | undefined =>
    settings
      .findLast((each) => each.startsWith(`${key}=`))
      ?.slice(key.length + 1)
      .replace(/^"(.*)"$/s, '$1');
  const [type, filename] = [setting('type'), setting('filename')];
  if (!/^[@<]/.test(content)) return { name, bytes: Buffer.from(content), type, filename };
  const path = content.slice(1);
  const bytes = call.readFile(path);
  if (content.startsWith('<')) return { name, bytes, type, filename };
  const mime = library('mime').default;
  const guessed = mime.getType(filename ?? '') ?? mime.getType(path) ?? 'application/octet-stream';
  return { name, bytes, type: type ?? guessed, filename: filename ?? basename(path) };
}

function headOf({ name, filename, type }: Part): string {
  const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const disposition = `form-data; name=${quoted(name)}${filename === undefined ? '' : `; filename=${quoted(filename)}`}`;
  return `Content-Disposition: ${disposition}\r\n${type ? `Content-Type: ${type.replace(/[\r\n]/g, ' ')}\r\n` : ''}`;
}
