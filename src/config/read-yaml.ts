import { isMap, isScalar, LineCounter, parseDocument, visit, type Document } from 'yaml';
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import { isRecord } from '../support/collections.js';
import { messageOf, UsageError } from '../support/errors.js';
import { nearest } from '../support/suggest.js';

/** Parses a YAML (or JSON) file of ours against its schema. An error names the line, the key and the cure. */
export function readYaml<T extends z.ZodMiniType>(file: string, text: string, schema: T): z.infer<T> {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number): string => `${file}:${lines.linePos(offset).line}`;
  refusePasted(text, at);
  const [syntaxError] = document.errors;
  if (syntaxError) {
    throw new UsageError(
      `${at(syntaxError.pos[0])}: ${syntaxError.message}`,
      'mend the YAML; quote a value that holds `: ` or `#`',
    );
  }

  const result = z.safeParse(schema, plainValue(file, document), { error: en().localeError });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  if (issue.code !== 'unrecognized_keys') {
    throw new UsageError(
      `${at(offsetOf(document, issue.path))}: ${issue.path.join('.') || 'the file'}: ${issue.message}`,
    );
  }
  const unknown = issue.keys[0] as string;
  const path = [...issue.path, unknown];
  const valid = keysAt(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), issue.path);
  throw new UsageError(
    `${at(offsetOf(document, path))}: unknown key ${path.join('.')}`,
    `did you mean ${nearest(unknown, valid, Infinity)}? The keys here are ${valid.join(', ')}`,
  );
}

/** What comes along when YAML is copied from a web page or a chat. */
const PASTED = [
  { pattern: /^```/m, cause: 'a markdown fence is not YAML', cure: 'remove the lines that start with ```' },
  {
    pattern: /^ *(- |[\w./-]+:|-)?\u00a0/m,
    cause: 'a no-break space stands where YAML needs a plain one',
    cure: 'retype the spaces on that line',
  },
];

function refusePasted(text: string, at: (offset: number) => string): void {
  for (const { pattern, cause, cure } of PASTED) {
    const offset = text.search(pattern);
    if (offset >= 0) throw new UsageError(`${at(offset)}: ${cause}`, cure);
  }
}

/** A key with nothing after it, as is left when its lines are commented out, counts as absent. */
function plainValue(file: string, document: Document): unknown {
  visit(document, {
    Pair: (_, { value }) => (isScalar(value) && value.source === '' && value.value === null ? visit.REMOVE : undefined),
  });
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
}

/** Where the deepest key of `path` that exists is written. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node: unknown = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  const range = (node as { range?: [number] } | undefined)?.range;
  return range ? range[0] : offsetOf(document, path.slice(0, -1));
}

function keysAt(schema: unknown, path: readonly PropertyKey[]): string[] {
  if (!isRecord(schema)) return [];
  if (Array.isArray(schema.anyOf)) return schema.anyOf.flatMap((option) => keysAt(option, path));
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const [step, ...rest] = path;
  if (step === undefined) return Object.keys(properties);
  return keysAt(properties[String(step)] ?? schema.items ?? schema.additionalProperties, rest);
}
