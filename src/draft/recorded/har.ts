// HAR 1.2, as browsers and proxies export it.
import { entriesOf, itemsOf } from '../../support/collections.js';
import { groupBy, isRecord } from '../../support/collections.js';
import { Upload, type Data } from '../call.js';
import { parsedOr, splitTarget, uploadNamed, type Observed } from './observed.js';

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => Object.fromEntries(entriesOf(value));
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export function isHar(document: unknown): document is { log: { entries: unknown[] } } {
  return isRecord(document) && isRecord(document.log) && Array.isArray(document.log.entries);
}

/** The requests of each origin, in the order in which they began. */
export function readHar({ log }: { log: { entries: unknown[] } }): Observed[][] {
  const entries = log.entries
    .map(fieldsOf)
    .filter(({ request }) => URL.canParse(textOf(fieldsOf(request).url)))
    .sort((a, b) => Date.parse(textOf(a.startedDateTime)) - Date.parse(textOf(b.startedDateTime)) || 0);
  const byOrigin = groupBy(entries, ({ request }) => new URL(textOf(fieldsOf(request).url)).host);
  return [...byOrigin.values()].map((own) => own.map(observedIn));
}

function observedIn(entry: Fields): Observed {
  const [request, response] = [fieldsOf(entry.request), fieldsOf(entry.response)];
  const { pathname, search, protocol } = new URL(textOf(request.url));
  const { text, encoding } = fieldsOf(response.content);
  const answered = Buffer.from(textOf(text), encoding === 'base64' ? 'base64' : 'utf8').toString();
  return {
    method: protocol.startsWith('ws') ? 'WS' : textOf(request.method).toUpperCase(),
    ...splitTarget(pathname + search),
    ...bodyOf(fieldsOf(request.postData)),
    answer: { status: Number(response.status) || 0, body: parsedOr(answered, undefined) },
    authorization: headerOf(request, /^authorization$/i),
    sendsCookie: headerOf(request, /^cookie$/i) !== undefined,
    setsCookie: headerOf(response, /^set-cookie$/i) !== undefined,
    isRaw: true,
  };
}

function headerOf({ headers }: Fields, name: RegExp): string | undefined {
  const found = itemsOf(headers)
    .map(fieldsOf)
    .find((header) => name.test(textOf(header.name)));
  return found && textOf(found.value);
}

function bodyOf({ mimeType, text, params }: Fields): Pick<Observed, 'body' | 'isForm' | 'isUnreadable'> {
  const [type, sent] = [textOf(mimeType), textOf(text)];
  if (type.includes('urlencoded') && sent !== '')
    return { body: Object.fromEntries(new URLSearchParams(sent)), isForm: true };
  const fields = itemsOf(params)
    .map(fieldsOf)
    .map(({ name, value, fileName }): [string, Data] => [
      textOf(name),
      fileName === undefined ? textOf(value) : new Upload(uploadNamed(textOf(fileName))),
    ]);
  if (fields.length > 0) return { body: Object.fromEntries(fields), isForm: true };
  const body = parsedOr(sent, undefined);
  return { body, isUnreadable: body === undefined && sent !== '' };
}
