// curl's command line, as recipes run it and as prose quotes it.

const SHORT_WITH_VALUE = 'AbcCdDeEFHKmoPQrtTuUwxXyYz';
const LONG_WITH_VALUE =
  /^--(?:request(?:-target)?|url(?:-query)?|(?:proxy-)?header|data(?:-\w+)?|json|form(?:-string)?|upload-file|output(?:-dir)?|dump-header|write-out|user(?:-agent)?|cookie(?:-jar)?|referer|range|config|(?:no)?proxy|max-\w+|connect-(?:timeout|to)|retry(?:-delay|-max-time)?|resolve|ca(?:cert|path)|cert|key|oauth2-bearer|unix-socket|limit-rate|interface|stderr|trace(?:-ascii)?)$/;
const UPLOADS = /^(?:-T|--upload-file)$/;
const SENDS_BODY = /^(?:-[dF]|--data.*|--json|--form.*)$/;

interface Word {
  text: string;
}

interface Option<W> {
  name: string;
  value?: W;
}

export interface CurlCommand<W> {
  method: string;
  urls: W[];
  /** The files of `-T`: the first goes to the first URL, and so on. */
  uploads: W[];
  /** The last option whose name matches. */
  find: (pattern: RegExp) => Option<W> | undefined;
}

/** The first of its requests. */
export function readCurl<W extends Word>(args: readonly W[]): CurlCommand<W> {
  return readCurlRequests(args)[0]!;
}

/** `--next` starts a further request, with options of its own. */
export function readCurlRequests<W extends Word>(args: readonly W[]): CurlCommand<W>[] {
  return readOptions(args).map(({ options, urls }) => {
    const find = (pattern: RegExp): Option<W> | undefined => options.findLast((option) => pattern.test(option.name));
    const uploads = options.flatMap(({ name, value }) => (UPLOADS.test(name) && value ? [value] : []));
    return { method: methodOf(find), urls, uploads, find };
  });
}

function methodOf(find: CurlCommand<Word>['find']): string {
  const named = find(/^(?:-X|--request)$/)?.value;
  if (named) return named.text.toUpperCase();
  if (find(/^(?:-I|--head)$/)) return 'HEAD';
  if (find(UPLOADS)) return 'PUT';
  return find(SENDS_BODY) && !find(/^(?:-G|--get)$/) ? 'POST' : 'GET';
}

function readOptions<W extends Word>(args: readonly W[]): { options: Option<W>[]; urls: W[] }[] {
  const requests = [{ options: [] as Option<W>[], urls: [] as W[] }];
  for (let index = 0; index < args.length; index++) {
    const { options, urls } = requests.at(-1)!;
    const word = args[index]!;
    const { text } = word;
    if (!text.startsWith('-')) urls.push(word);
    else if (text === '--url') continue;
    else if (text === '--next' || text === '-:') requests.push({ options: [], urls: [] });
    else if (text.startsWith('--'))
      options.push({ name: text, value: LONG_WITH_VALUE.test(text) ? args[++index] : undefined });
    else {
      // Short options run together, and the first that takes a value ends them: `-sSXPOST`.
      for (const [position, letter] of [...text.slice(1)].entries()) {
        const attached = text.slice(position + 2);
        const takesValue = SHORT_WITH_VALUE.includes(letter);
        options.push({
          name: `-${letter}`,
          value: takesValue ? (attached ? { ...word, text: attached } : args[++index]) : undefined,
        });
        if (takesValue) break;
      }
    }
  }
  return requests;
}
