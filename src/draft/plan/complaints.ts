// A refusal often says what was wrong. This reads the usual validators' wordings, and corrects the shape by them.
import { objectOf, type RequestShape, type Shape } from '../../source/syntax/request-shape.js';
import { isRecord } from '../../support/collections.js';

interface Complaint {
  /** May start with `body` or `query`. */
  keys: string[];
  message: string;
}

const NAMED_IN_TEXT = [
  /required property '([\w.-]+)'/i,
  /^property ([\w.]+) should not exist/i,
  /\b(?:missing|required)(?: required)? (?:field|parameter|property|argument):? ["'`]?([\w.]+)/i,
  /^["'`]?([\w./]+)["'`]? (?:is (?:required|missing|not allowed|a required)|should not be|must )/i,
];
const TYPE_WORDS: [RegExp, Shape][] = [
  [/e-?mail/i, { type: 'string', format: 'email' }],
  [/\buuid\b|\bguid\b/i, { type: 'string', format: 'uuid' }],
  [/\bur[li]\b/i, { type: 'string', format: 'uri' }],
  [/\bdate/i, { type: 'string', format: 'date-time' }],
  [/\b(integer|number)\b/i, { type: 'integer' }],
  [/\bboolean\b/i, { type: 'boolean' }],
  [/\b(array|list)\b/i, { type: 'array' }],
  [/\b(object|dictionary)\b/i, { type: 'object' }],
  [/\bstring\b/i, { type: 'string' }],
];
const UNWANTED = /not allowed|should not exist|not permitted|unknown field/i;
const MAX_COMPLAINTS = 30;

/** The shape, corrected by what the refusal `answer` says. `hasBody` is whether the method may have one. */
export function corrected(shape: RequestShape, answer: unknown, hasBody: boolean): RequestShape {
  const complaints = complaintsIn(answer, []).slice(0, MAX_COMPLAINTS);
  if (complaints.length === 0 && hasBody && !shape.body) {
    const wantsFile = /\b(file|upload|multipart)\b/i.test(JSON.stringify(answer ?? ''));
    return wantsFile
      ? { ...shape, body: objectOf([['file', { type: 'file' }]]), isForm: true }
      : { ...shape, body: objectOf([]) };
  }
  return complaints.reduce((sofar, { keys: [first = '', ...rest], message }) => {
    if (/^(path|params|headers?|cookie)$/.test(first) && rest.length > 0) return sofar;
    const isPart = /^(body|query|querystring)$/.test(first) && !sofar.body?.fields?.[first];
    const keys = isPart ? rest : [first, ...rest];
    const inQuery = isPart ? first !== 'body' : !hasBody || (!!sofar.query?.[first] && !sofar.body?.fields?.[first]);
    return inQuery
      ? { ...sofar, query: correctedAt({ fields: sofar.query }, keys, message).fields }
      : { ...sofar, body: correctedAt(sofar.body ?? objectOf([]), keys, message) };
  }, shape);
}

function correctedAt(shape: Shape, [key, ...rest]: readonly string[], message: string): Shape {
  if (key === undefined) return { ...shape, ...shapeAskedFor(message), optional: false };
  if (/^\d+$/.test(key)) return { ...shape, type: 'array', items: correctedAt(shape.items ?? {}, rest, message) };
  const others = Object.entries(shape.fields ?? {}).filter(([name]) => name !== key);
  if (rest.length === 0 && UNWANTED.test(message)) return { ...shape, ...objectOf(others) };
  const field = correctedAt(
    others.length < Object.keys(shape.fields ?? {}).length ? (shape.fields?.[key] ?? {}) : {},
    rest,
    message,
  );
  return { ...shape, type: 'object', optional: false, fields: { ...shape.fields, [key]: field } };
}

function shapeAskedFor(message: string): Shape {
  const wanted =
    /\b(?:expected|must be|should be|must match format|not a valid)\b(.*?)(?:, received|$)/is.exec(message)?.[1] ?? '';
  const listed = /one of\b[^:"'[]*[:[\s]*["']?([\w.-]+)|^ ["']([\w.-]+)["']/.exec(wanted);
  const least = /(?:at least|longer than or equal to|fewer than|>=) ?(\d+)/i.exec(message)?.[1];
  if (least !== undefined) return { min: Number(least) };
  if (listed) return { values: [listed[1] ?? listed[2] ?? ''] };
  return TYPE_WORDS.find(([words]) => words.test(wanted))?.[1] ?? {};
}

function complaintsIn(value: unknown, keys: string[]): Complaint[] {
  if (Array.isArray(value)) return value.flatMap((item) => complaintsIn(item, keys));
  if (typeof value === 'string') {
    if (keys.length > 0) return [{ keys, message: value }];
    return value.split(/[,;] (?=["'`]|body|querystring)/).flatMap(complaintInText);
  }
  if (!isRecord(value)) return [];
  const place = value.loc ?? value.path ?? value.field ?? value.param ?? value.property;
  const message = value.msg ?? value.message;
  // A `path` beside a status is the request's own.
  if (typeof message === 'string' && (Array.isArray(place) || (typeof place === 'string' && !place.startsWith('/')))) {
    return [{ keys: Array.isArray(place) ? place.map(String) : place.split('.'), message }];
  }
  return Object.entries(value).flatMap(([key, inner]) => {
    const byField = keys.length === 0 && /^(errors|fieldErrors)$/.test(key) && isRecord(inner);
    if (byField) return Object.entries(inner).flatMap(([name, said]) => complaintsIn(said, [name]));
    if (keys.length > 0) return complaintsIn(inner, [...keys, key]);
    // Django REST framework: { name: ['This field is required.'] }.
    const isOfField = Array.isArray(inner) && /^This (field|list|value)/.test(String(inner[0]));
    return key === 'stack' ? [] : complaintsIn(inner, isOfField ? [key] : []);
  });
}

function complaintInText(message: string): Complaint[] {
  const name = NAMED_IN_TEXT.map((wording) => wording.exec(message)?.[1]).find(Boolean);
  if (name === undefined) return [];
  // Ajv: "body/owner must have required property 'name'".
  const holder = /^(\S+) must have required property/.exec(message)?.[1];
  // A sentence starts with a capital, and a field seldom does.
  const field =
    /^[A-Z][a-z]/.test(name) && message.startsWith(name) ? name.charAt(0).toLowerCase() + name.slice(1) : name;
  return [{ keys: [holder ?? [], field].flat().join('/').split(/[./]/), message }];
}
