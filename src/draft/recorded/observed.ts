import type { Credentials, Data, Answer } from '../call.js';

/** A request that someone made, and its answer. */
export interface Observed {
  method: string;
  /** Without its query. */
  path: string;
  query: [string, string][];
  body?: Data;
  isForm?: boolean;
  answer: Answer;
  /** As `api` was told to call. */
  credentials?: Pick<Credentials, 'as' | 'none'>;
  /** As a browser called. */
  authorization?: string;
  sendsCookie?: boolean;
  setsCookie?: boolean;
  /** Nothing has hidden its passwords. */
  isRaw?: boolean;
  /** Its body is neither JSON nor a form. */
  isUnreadable?: boolean;
}

export function splitTarget(target: string): Pick<Observed, 'path' | 'query'> {
  const [, path = '', query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(target) ?? [];
  return { path, query: [...new URLSearchParams(query)] };
}

export function uploadNamed(file: string): 'png' | 'txt' {
  return /\.(png|jpe?g|gif|webp)$/i.test(file) ? 'png' : 'txt';
}

export function parsedOr<T>(text: string, fallback: T): Data | T {
  try {
    return JSON.parse(text) as Data;
  } catch {
    return fallback;
  }
}
