/** Fastify answers a thrown error with its `statusCode` and `message`. */
export class HttpError extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

export function invalid(message: string): HttpError {
  return new HttpError(422, message);
}

export function conflict(message: string): HttpError {
  return new HttpError(409, message);
}

export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new HttpError(404, `No such ${what}`);
  return value;
}
