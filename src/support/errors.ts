/** A failure that the user can act on. The CLI prints its cause and cure, and never a stack trace. */
export abstract class FeaturemapError extends Error {
  abstract readonly exitCode: 2 | 3;

  constructor(
    message: string,
    /** What to do next. */
    readonly help?: string,
    /** Equal for the same fault in two versions of the files. Given where the message names a line or a version. */
    readonly identity = message,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Wrong arguments, config or input. */
export class UsageError extends FeaturemapError {
  readonly exitCode = 2;
}

/** Git, the clone or the server is not in a state that we can work with. */
export class EnvironmentError extends FeaturemapError {
  readonly exitCode = 3;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The cause and the cure as one text, for an error that is kept in a result. */
export function withHelp({ message, help }: FeaturemapError): string {
  return help ? `${message}\nhelp: ${help}` : message;
}

/** For `catch`, where a map, server or config that cannot be read is an answer and not a failure. */
export function badInput(error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  throw error;
}

/** For `catch`: the change under review may be the one that mends what its base could not read. */
export function ifUnreadable<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    badInput(error);
    return fallback;
  };
}
