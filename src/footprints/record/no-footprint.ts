/** A replay whose code cannot be traced to its source. The family goes without a footprint, and the run goes on. */
export class NoFootprint extends Error {
  constructor(
    message: string,
    readonly help: string,
  ) {
    super(message);
  }
}
