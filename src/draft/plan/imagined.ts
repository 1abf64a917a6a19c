// A server that does what the document and the source say, for drafting without running anything.
import { isHttp } from '../../routes/kinds.js';
import type { Shape } from '../../source/syntax/request-shape.js';
import { Captured, isFields, type Answer, type Call } from '../call.js';
import type { Known, Send } from './requests.js';
import { isItem, logsIn } from './resources.js';

export function imaginedServer(known: Known): Send {
  /** The fields of each thing, by the call that made it or by its key. A deleted one has none. */
  const things = new Map<unknown, object | undefined>();

  const answer = (call: Call): Answer => {
    const { route, credentials } = call;
    const { status, needsLogin = !logsIn(route), answer: shape } = known.shapeOf(route);
    const isAnonymous = credentials.as === undefined && known.identities.length > 0;
    if (credentials.none || (needsLogin && isAnonymous)) return { status: 401, expect: '401,403' };
    if (call.isSpoiled) return { status: 400, expect: '400,422' };
    if (!isHttp(route)) return { status: 101 };

    const last = call.params.at(-1);
    const key = !isItem(route.path) ? call : last instanceof Captured ? last.call : last;
    if (route.method === 'GET' && things.has(key) && !things.get(key)) return { status: 404 };
    const fields = { ...things.get(key), ...(isFields(call.body) && call.body) };
    things.set(key, route.method === 'DELETE' ? undefined : fields);
    const body = shape?.fields ? echo(shape, fields) : route.method === 'DELETE' ? {} : { id: 'id', slug: 'slug' };
    return { status: status ?? 200, expect: status === undefined ? '2xx' : undefined, body };
  };
  return (call) => Promise.resolve(answer(call));
}

/** What was sent, where the answer has such a field. Any other plain field gets a value that only stands in. */
function echo({ fields = {} }: Shape, sent: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, field]): [string, unknown][] => {
      if (field.fields) return [[name, echo(field, isFields(sent[name]) ? sent[name] : sent)]];
      if (Object.hasOwn(sent, name)) return [[name, sent[name]]];
      return field.type === 'array' ? [] : [[name, field.type === 'integer' ? Number.MAX_SAFE_INTEGER : name]];
    }),
  );
}
