export interface ServerSentEvent {
  /** From its `event:` line. Without one, the standard calls it `message`. */
  name: string;
  data: string;
}

/** Reads a `text/event-stream`. As the standard says, an event that the stream ends in the middle of is dropped. */
export async function* serverSentEvents(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ServerSentEvent> {
  let name: string | undefined;
  let data: string[] = [];
  for await (const line of linesOf(chunks)) {
    const [, field, value = ''] = /^([^:]*)(?:: ?(.*))?$/s.exec(line) ?? [];
    if (field === 'event') name = value;
    else if (field === 'data') data.push(value);
    else if (line === '') {
      if (data.length > 0) yield { name: name || 'message', data: data.join('\n') };
      [name, data] = [undefined, []];
    }
  }
}

async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = '';
  let afterReturn = false;
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    // A chunk may end between the two characters of one line break.
    const lines = (afterReturn ? text.replace(/^\n/, '') : text).split(/\r\n|\r|\n/);
    afterReturn = text.endsWith('\r');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
}
