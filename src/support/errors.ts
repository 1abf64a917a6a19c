/** A failure that the user can act on. The CLI prints its cause and cure, and never a stack trace. */
export abstract class FeaturemapError extends Error {
  abstract readonly exitCode: 2 | 3;

  constructor(
    message: string,
    /** What to do next. */
    readonly help?: string,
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
