// An ORM's models are also referred to by strings.
import type { Call, Expression } from '../syntax/summary.js';
import { textIn } from '../syntax/walk.js';
import type { Mentions } from './mentions.js';
import { textTerm, type Term } from './terms.js';

/** `Tag`, `Tag.id` or `blog.Tag`. */
const CLASS_NAME = /^(?:[a-z_][\w.]*\.)?([A-Z]\w*[a-z]\w*)(?:\.\w+)?$/;
/** The keys under which a schema names another model. */
const MODEL_KEY = /^(ref|model|target)$/;

/** Of the strings in a field's declaration, only one that looks like a class is taken for a model. */
export function noteModelInField(mentions: Mentions, node: Expression): void {
  const text = textIn(node);
  if (text !== undefined && CLASS_NAME.test(text)) mentions.add(modelTerm(text));
}

export function noteModelUnderKey(mentions: Mentions, key: string, value: Expression): void {
  const text = textIn(value);
  if (text !== undefined && MODEL_KEY.test(key)) mentions.add(modelTerm(text));
}

/** `model('Pet', schema)` enters a model. `model('Pet')` and `get_model('shop', 'Pet')` ask for it. */
export function noteRegistryCall(mentions: Mentions, { args }: Call): void {
  const texts = args.flatMap((node) => textIn(node) ?? []);
  if (texts.length < args.length) mentions.model ??= textIn(args[0]);
  else for (const text of texts) mentions.add(modelTerm(text));
}

function modelTerm(text: string): Term {
  return textTerm(CLASS_NAME.exec(text)?.[1] ?? text);
}
