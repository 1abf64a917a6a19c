// For `catch`, where a map, server or config that cannot be read is an answer and not a failure.
import { UsageError } from '../support/errors.js';

export function badInput(error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  throw error;
}

/** The change under review may be the one that mends what the base could not read. */
export function unreadable(error: unknown): undefined {
  badInput(error);
}
