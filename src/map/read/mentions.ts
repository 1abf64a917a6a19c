import { readCurl } from '../../grammar/curl.js';
import { UNKNOWN_PART } from '../../routes/match.js';
import { normalisePath } from '../../routes/route.js';
import type { RouteMention } from '../model.js';
import { contextOf, disclaimerIn } from './disclaimers.js';
import { descendants, type Document } from './document.js';
import { Passage } from './passage.js';
import { METHOD_LIST, splitMethods } from './route-lists.js';

/** A request as a text names it; offsets are in that text. */
interface Request {
  methods: string[];
  path: string;
  start: number;
  end: number;
}

/** The server under test: a variable or a loopback address. */
const ORIGIN = String.raw`(?:\$\{?\w+\}?"?|(?:(?:https?|wss?)://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::[^\s/]{1,40})?)`;
const PATH = String.raw`/[^\s\x60'"|;]{0,300}`;
const NAMED = new RegExp(String.raw`(?<![\w-])(${METHOD_LIST})\x60?\s{1,20}["'\x60]?${ORIGIN}?(${PATH})`, 'g');
const CURL = /\bcurl\s(?:\\\n|'[^'\x60]*'|"[^"\x60]*"|[^\n\x60|;&'"])*/g;
const SHELL_WORD = /\d?>+\s*\S+|(?:'[^']*'|"[^"]*"|[^\s'"\\]|\\.)+/g;
const CURL_URL = new RegExp(String.raw`^["']?${ORIGIN}(${PATH})`);

/** The requests that a family names in its prose, inline code and fences. */
export function readMentions(document: Document): RouteMention[] {
  return descendants(document.root, 'paragraph', 'code').flatMap((node) => {
    const passage = Passage.of(document, node);
    const isCommented = ({ start }: Request): boolean => node.type !== 'code' && passage.prose[start] === ' ';
    return [...namedRequests(passage.text), ...curlRequests(passage.text)]
      .filter((request) => !isCommented(request))
      .sort((a, b) => a.start - b.start)
      .flatMap(({ methods, path, start, end }): RouteMention[] => {
        const disclaimer = disclaimerIn(contextOf(passage, start, end, node.type === 'code'));
        if (disclaimer === 'plain') return [];
        const mention = {
          path: asCall(path),
          span: passage.span(start, end),
          ...(disclaimer && { hedged: true as const }),
        };
        return methods.map((method) => ({ method, ...mention }));
      });
  });
}

function namedRequests(text: string): Request[] {
  return [...text.matchAll(NAMED)].flatMap(({ 0: whole, 1: methods = '', 2: written = '', index }) => {
    // curlRequests has the method that follows `-X`.
    if (/(?:-X|--request)\s$/.test(text.slice(Math.max(0, index - 10), index))) return [];
    const path = trimPath(written);
    const end = index + whole.length - written.length + path.length;
    return isOnePath(path) ? [{ methods: splitMethods(methods), path, start: index, end }] : [];
  });
}

function curlRequests(text: string): Request[] {
  return [...text.matchAll(CURL)].flatMap(({ 0: command, index }) => {
    const words = [...command.matchAll(SHELL_WORD)].slice(1).map(({ 0: written, index: offset }) => ({
      text: written.replace(/["']/g, '').replace(/^--request=/, '-X'),
      url: CURL_URL.exec(written),
      offset,
    }));
    const curl = readCurl(words);
    const { url, offset = 0 } = curl.urls.find((word) => word.url) ?? {};
    const path = trimPath(url?.[1] ?? '');
    if (!url?.[1] || !isOnePath(path)) return [];
    const start = index + offset + url[0].length - url[1].length;
    // The flags that were left out may have changed the method.
    const isAbridged = !curl.find(/^(?:-X|--request)$/) && words.some((word) => ['…', '...'].includes(word.text));
    const method = isAbridged || !/^[A-Z]+$/.test(curl.method) ? UNKNOWN_PART : curl.method;
    return [{ methods: [method], path, start, end: start + path.length }];
  });
}

/** Without the query, and without the punctuation of the sentence around it. */
export function trimPath(path: string): string {
  return path.replace(/\[?[?#].*/, '').replace(/(?<![.,:)\\])(?:[,:)\\]|\.(?!\.))+$/, '');
}

/** Not a shorthand for many: `/pets/*`, `/pets/...`, `/pets[/:id]`, `/pets/{a,b}`. */
export function isOnePath(path: string): boolean {
  return !/\*|\.\.|…|,|[^/]\[|\[\/|\(|^\/\//.test(path);
}

export function asCall(path: string): string {
  return normalisePath(path.replace(/\$\{[^}]*\}|\$\w+|<[^>]*>?|\[[^\]]*\]/g, UNKNOWN_PART)).replace(
    /\{[^}]*\}/g,
    UNKNOWN_PART,
  );
}
