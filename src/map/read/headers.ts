import type { RootContent } from 'mdast';
import { METHODS } from '../../routes/route.js';
import { nearest } from '../../support/suggest.js';
import type { Family, Fault, Located } from '../model.js';
import { descendants, type Document } from './document.js';
import { readFields, readNames, type HeaderField } from './fields.js';
import { located, Passage, type Inline } from './passage.js';
import { listEntries, mentionsOf } from './route-lists.js';

export type Headers = Pick<Family, 'sources' | 'needs' | 'tags' | 'launch' | 'routes' | 'headers' | 'faults'>;

const NAMES = ['source', 'route', 'need', 'launch', 'tag'];

/** Reads `Source:`, `Routes:`, `Needs:`, `Launch:` and `Tags:` from what stands above the first section. */
export function readHeaders(document: Document, preamble: readonly RootContent[]): Headers {
  const result: Headers = { sources: [], needs: [], tags: [], routes: [], headers: {}, faults: [] };
  for (const { name, value, span } of fieldsOf(document, preamble)) {
    if (name === 'need') result.needs.push(...readNames(value));
    else if (name === 'tag') result.tags.push(...readNames(value).map(({ text }) => text));
    else if (name === 'launch') result.launch = readLaunch(value) ?? result.launch;
    else if (name === 'source') {
      result.headers.source = span;
      result.sources = result.sources.concat(readSources(value));
    } else {
      result.headers.routes = span;
      if (/^[\s`*_]*none\b/i.test(value.text)) continue;
      const entries = listEntries(value);
      result.routes = result.routes.concat(entries.flatMap(mentionsOf));
      result.faults = result.faults.concat(entries.flatMap(routeFault), strayBacktick(value));
      if (entries.length === 0 && !value.prose.includes('`')) {
        const help = 'list them as `GET /pets`, or write `Routes: none`';
        result.faults.push({ kind: 'structure', message: 'the `Routes:` line names no route', help, span });
      }
    }
  }
  return result;
}

function fieldsOf(document: Document, preamble: readonly RootContent[]): HeaderField[] {
  return preamble.flatMap((node, index) => {
    const fields = descendants(node, 'paragraph').flatMap((text) => readFields(Passage.of(document, text), NAMES));
    const [last, next] = [fields.at(-1), preamble[index + 1]];
    if (last?.value.plain === '' && next?.type === 'list') {
      const { endLine, endColumn } = document.spanOf(next);
      Object.assign(last, { value: Passage.of(document, next), span: { ...last.span, endLine, endColumn } });
    }
    return fields;
  });
}

function readSources(value: Passage): Located[] {
  if (value.codes.length === 0) return value.words(/[^\s,;()]+/g).flatMap(barePath);
  // A name in a remark, as in `api.py` (`create_app`), is no path.
  const remarks = value.words(/\([^()]*\)/g);
  const inRemark = ({ start }: Inline): boolean => remarks.some((remark) => remark.start < start && start < remark.end);
  return value.codes.filter((code) => code.text !== '' && !inRemark(code)).map(located);
}

function barePath(word: Inline): Located[] {
  const text = word.text.replace(/\.$/, '');
  return /[/.]/.test(text) ? [{ text, span: word.span }] : [];
}

function readLaunch(value: Passage): Located | undefined {
  if (value.plain.startsWith('-')) {
    return { text: value.plain, span: value.span(value.text.indexOf('-')) };
  }
  // The flags may be followed by prose that names other flags.
  const end = value.prose.search(/[\p{L}(]|$/u);
  const leading = value.codes.filter(({ start }) => start < end);
  const flags = (leading.length > 0 ? leading : value.codes.slice(0, 1)).filter(({ text }) => text.startsWith('-'));
  const [first, last] = [flags[0], flags.at(-1)];
  if (!first || !last) return undefined;
  const { endLine, endColumn } = last.span;
  return { text: flags.map(({ text }) => text).join(' '), span: { ...first.span, endLine, endColumn } };
}

/** For a code span that was meant as a route. Others, such as the name of a setting, are remarks. */
function routeFault(entry: Inline): Fault[] {
  const [word = '', rest] = entry.text.split(/\s+/);
  const meant = word.startsWith('/') || rest?.startsWith('/') || METHODS.includes(word.split('/')[0] ?? '');
  if (!meant || mentionsOf(entry).length > 0) return [];
  const method = METHODS.includes(word) || rest === undefined ? undefined : nearest(word, METHODS);
  const help = method ? `did you mean ${method} ${rest}?` : 'write one method and one path, such as `GET /pets/{id}`';
  return [{ kind: 'structure', message: `\`${entry.text}\` is not a route`, help, span: entry.span }];
}

function strayBacktick(value: Passage): Fault[] {
  const [stray] = value.words(/`/g);
  const message = 'the backticks of the `Routes:` line do not pair up';
  return stray
    ? [{ kind: 'structure', message, help: 'put one before and one after each route', span: stray.span }]
    : [];
}
