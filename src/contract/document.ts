import { createHash } from 'node:crypto';
import { folderOf, joinPath } from '../repo/paths.js';
import { readText, type Tree } from '../repo/tree.js';
import { getOrCreate, isRecord } from '../support/collections.js';
import { UsageError } from '../support/errors.js';
import type { Place } from '../support/position.js';
import { parseFile, type ParsedFile } from './syntax.js';

/** An object of the document, as written and not validated. */
/** An object of the specification as it is written: only its fields can be asked for, and they may hold anything. */
export type Written<T> = { [Field in keyof T]?: unknown };

export type Node = Record<string, unknown>;

/** What a `$ref` points at. */
export interface Target {
  value: unknown;
  file: string;
  keys: string[];
}

interface Files {
  parsed: Map<string, ParsedFile>;
  /** The file in which each object with a `$ref` is written. */
  homes: Map<Node, string>;
  /** Schemas by `file#anchor`. */
  anchors: Map<string, Node>;
}

/** An OpenAPI document with the files that it refers to. A bad reference is an error only once it is followed. */
export class ApiDocument {
  private readonly targets = new Map<string, Target>();

  constructor(
    readonly file: string,
    readonly root: Node,
    /** SHA-256 of its text, followed by that of the files that it refers to. */
    readonly sha256: string,
    private readonly files: Files,
  ) {}

  /** In 3.0, what stands beside a `$ref` is ignored. */
  get isVersion30(): boolean {
    return /^3(\.0|$)/.test(String(this.root.openapi));
  }

  /** Follows one reference. */
  target(holder: Node): Target {
    const home = this.files.homes.get(holder) ?? this.file;
    const reference = String(holder.$ref);
    return getOrCreate(this.targets, `${home}\0${reference}`, () => this.find(home, reference));
  }

  /** For a `$ref` that may be only data, in an example or a default. */
  tryTarget(holder: Node): Target | undefined {
    try {
      return this.target(holder);
    } catch (error) {
      if (error instanceof UsageError) return undefined;
      throw error;
    }
  }

  /** The object that `value` is or refers to; an empty one for anything else. */
  resolve(value: unknown): Node {
    const seen = new Set<Node>();
    while (isReference(value)) {
      if (seen.has(value)) throw new UsageError(`${this.file}: the reference ${value.$ref} leads back to itself`);
      seen.add(value);
      value = this.target(value).value;
    }
    return isRecord(value) ? value : {};
  }

  place(file: string, keys: readonly string[]): Place {
    return { file, line: this.files.parsed.get(file)?.lineOf(keys) ?? 1 };
  }

  private find(home: string, reference: string): Target {
    const refuse = (problem: string, help: string): never => {
      throw new UsageError(`${home}: the reference ${reference} ${problem}`, help);
    };
    const { file, fragment } = splitReference(home, reference);
    if (file === undefined) {
      return refuse('leads outside the repository, and is not followed', 'copy its target in, and use a relative path');
    }
    const parsed = this.files.parsed.get(file) ?? refuse(`names ${file}, which is not there`, 'mend the path');
    const isAnchor = fragment !== '' && !fragment.startsWith('/');
    const keys = isAnchor ? [fragment] : fragment.split('/').slice(1).map(unescapeKey);
    const value = isAnchor ? this.files.anchors.get(`${file}#${fragment}`) : keys.reduce(childOf, parsed.value);
    return value === undefined ? refuse('points at nothing', 'mend it, or add its target') : { value, file, keys };
  }
}

/** Reads an OpenAPI 3 document. `name` is how messages call it. */
export async function loadDocument(tree: Pick<Tree, 'bytes'>, file: string, name = file): Promise<ApiDocument> {
  const files: Files = { parsed: new Map(), homes: new Map(), anchors: new Map() };
  const hash = createHash('sha256');
  const wanted = new Set([file]);
  for (const path of wanted) {
    const text = readText(tree, path);
    if (text === undefined) continue;
    const parsed = await parseFile(path === file ? name : path, text);
    files.parsed.set(path, parsed);
    hash.update(text);
    for (const node of objectsIn(parsed.value)) {
      if (typeof node.$anchor === 'string') files.anchors.set(`${path}#${node.$anchor}`, node);
      if (!isReference(node)) continue;
      files.homes.set(node, path);
      wanted.add(splitReference(path, node.$ref).file ?? path);
    }
  }
  const main = files.parsed.get(file);
  if (!main)
    throw new UsageError(`there is no OpenAPI document ${name}`, 'check the path, and that git does not ignore it');
  return new ApiDocument(file, requireOpenApi3(name, main.value), hash.digest('hex'), files);
}

function requireOpenApi3(name: string, root: unknown): Node {
  if (isRecord(root) && root.swagger !== undefined) {
    throw new UsageError(`${name} is a Swagger 2 document`, 'convert it to OpenAPI 3.0 or 3.1');
  }
  if (!isRecord(root) || !/^3(\.|$)/.test(String(root.openapi))) {
    throw new UsageError(`${name} is not an OpenAPI 3 document`, 'it needs a top-level `openapi: 3.0.x` or `3.1.x`');
  }
  if (!isRecord(root.paths ?? {})) throw new UsageError(`${name}: \`paths\` is not an object`);
  return root;
}

export function isReference(value: unknown): value is Node & { $ref: string } {
  return isRecord(value) && typeof value.$ref === 'string';
}

/** Each once: YAML aliases share objects, and can form cycles. */
function objectsIn(root: unknown): Node[] {
  const seen = new Set<object>(typeof root === 'object' && root !== null ? [root] : []);
  for (const value of seen) {
    for (const child of Object.values(value) as unknown[])
      if (typeof child === 'object' && child !== null) seen.add(child);
  }
  return [...seen].filter(isRecord);
}

/** No file where the reference is a URL, or leaves the tree. */
function splitReference(home: string, reference: string): { file: string | undefined; fragment: string } {
  const [path = '', fragment = ''] = reference.split('#', 2).map(percentDecode);
  if (path === '') return { file: home, fragment };
  return { file: /^[a-z][\w+.-]*:/i.test(path) ? undefined : joinPath(folderOf(home), path), fragment };
}

function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function unescapeKey(key: string): string {
  return key.replaceAll('~1', '/').replaceAll('~0', '~');
}

function childOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Node)[key] : undefined;
}
