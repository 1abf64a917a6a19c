import type { Citation } from '../../citation.js';
import { mayBePath, pathIn } from './paths.js';
import { cite, type Snippet } from './snippet.js';

// The commands of a prose map are sketches with placeholders, which no shell parser accepts, so they are cut into words.

interface Word {
  text: string;
  start: number;
}

const TOKEN =
  /(?<=^|\s)#.*|\\\n|\d?>>?|[\n;|&()`]|(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\.|<[\w -]+>|(?<=\/)\([\w-]+\)|[^\s;|&()`>])+/g;
const HEREDOC = /(?<=<<-?\s*['"]?(\w+)['"]?[^\n]{0,200}\n)[^]*?^\s*\1$/gm;
const SEPARATORS = new Set('\n;|&()`');
const PREFIX =
  /^(?:\w+=.*|\$|!|if|then|do|else|sudo|env|time|exec|nohup|npx|bunx|uv|poetry|pipenv|run|timeout|\d+s?|-.*)$/;
const INTERPRETER = /^(?:node|tsx|ts-node|bun|deno|bash|sh|zsh|source|\.|python[\d.]*|ruby|perl|php|pwsh|go)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
/** Options that take the next word, and not a script's name. */
const TAKES_VALUE =
  /^(?:--(?:prefix|filter|workspace|dir|cwd|directory|file|justfile|import|require|env-file)|-[wFCfjr]|workspace)$/;
const MAKES_ALL = /^(?:touch|mkdir|tee|rm|rmdir)$/;
const MAKES_LAST = /^(?:cp|mv|ln|rsync|install)$/;
const BEFORE_OUTPUT =
  /^(?:\d?>>?|-[oOc]|--(?:[\w-]*-)?(?:out|output|save|log|report|evidence|screenshot)(?:-[\w-]+)?|screenshot|pdf|save|clone|init|start)$/;
const NAME = /^[\w][\w:.-]*$/;

/**
 * The scripts, targets and paths of some shell text. `firm` says whether its arguments are taken for files of the
 * repository. After a `cd` to a computed place, nothing is.
 */
export function citedByCommands(snippet: Snippet, firm: boolean): Citation[] {
  const citations: Citation[] = [];
  let isElsewhere = false;
  for (const words of commandsIn(snippet.text)) {
    if (words.length === 0) continue;
    const start = words.findIndex(({ text }) => !PREFIX.test(text));
    const command = start > 0 ? words.slice(start) : words;
    if (/^(cd|pushd)$/.test(command[0]?.text ?? '')) isElsewhere = /^[$~/<]/.test(command[1]?.text ?? '~');
    for (const citation of [...tasksOf(snippet, command), ...pathsOf(snippet, command, firm)])
      citations.push(isElsewhere ? { ...citation, firm: false } : citation);
  }
  return citations;
}

function commandsIn(code: string): Word[][] {
  let words: Word[] = [];
  const commands = [words];
  const text = code.includes('<<') ? code.replace(HEREDOC, (body) => ' '.repeat(body.length)) : code;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (SEPARATORS.has(token)) commands.push((words = []));
    else if (isQuoted(token)) words.push({ text: token.slice(1, -1), start: index + 1 });
    else if (token[0] !== '#' && token !== '\\\n') words.push({ text: token, start: index });
  }
  return commands;
}

function isQuoted(token: string): boolean {
  const quote = token[0];
  return (quote === '"' || quote === "'") && token.length > 1 && token.endsWith(quote);
}

/** The words after the program's name that are neither options nor their values. */
function operandsOf([, ...words]: readonly Word[]): Word[] {
  const end = words.findIndex(({ text }) => text === '--' || text.includes('>'));
  return words
    .slice(0, end < 0 ? undefined : end)
    .filter(({ text }, index) => !/^-|=|^workspace$/.test(text) && !TAKES_VALUE.test(words[index - 1]?.text ?? ''));
}

function tasksOf(snippet: Snippet, command: readonly Word[]): Citation[] {
  const program = command[0]?.text ?? '';
  if (program !== 'just' && program !== 'make' && !PACKAGE_MANAGER.test(program)) return [];
  const [first, second] = operandsOf(command);
  const named = (kind: Citation['kind'], word: Word | undefined, firm: boolean): Citation[] =>
    word && NAME.test(word.text) && !/\.[cm]?[jt]sx?$/.test(word.text)
      ? [cite(snippet, kind, word.start, word.text, { firm })]
      : [];
  if (program === 'just') return named('target', first, true);
  if (program === 'make') return operandsOf(command).flatMap((word) => named('target', word, true));
  if (!first) return [];
  const isOptional = command.some(({ text }) => text === '--if-present');
  // Without `run`, the word may be a command of the package manager's own, or an installed program.
  if (!/^run(-script)?$/.test(first.text)) return named('script', first, program !== 'npm' && first.text.includes(':'));
  return named('script', second, !isOptional);
}

function pathsOf(snippet: Snippet, command: readonly Word[], firm: boolean): Citation[] {
  const candidates = command.filter(({ text }) => mayBePath(text));
  if (candidates.length === 0) return [];
  const program = command[0]?.text ?? '';
  const takesCode = command.slice(1, 3).some(({ text }) => /^-[cemp]?$/.test(text));
  const script =
    INTERPRETER.test(program) && !takesCode ? operandsOf(command).find(({ text }) => text !== 'run') : undefined;
  let index = 0;
  return candidates.flatMap((word) => {
    index = command.indexOf(word, index);
    const [option = ''] = /^(?:--?[\w-]+=)?@?/.exec(word.text) ?? [];
    const before = option.length > 1 ? option.replace(/=@?$/, '') : (command[index - 1]?.text ?? '');
    const isMade =
      index > 0 &&
      (BEFORE_OUTPUT.test(before) ||
        MAKES_ALL.test(program) ||
        (MAKES_LAST.test(program) && index === command.length - 1));
    const isRun =
      word === script || (index === 0 && /^\.\.?\/|\.(sh|py|[cm]?js)$|(^|\/)(bin|scripts?)\//.test(program));
    // An argument with no extension is as likely a branch, a package or a key.
    const isFile = /\.[A-Za-z]\w*(?::\d+)?$/.test(word.text);
    const details = isMade
      ? { firm: false, made: true as const }
      : isRun
        ? { firm: true, run: true as const }
        : { firm: firm && isFile };
    return pathIn(snippet, word.text.slice(option.length), word.start + option.length, details);
  });
}
