/** Runs the process's one command, and reports what it throws. */
export async function enter(command: (args: string[]) => Promise<void>): Promise<void> {
  const args = process.argv.slice(2);
  // `featuremap routes | head` closes the pipe early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await command(args);
  } catch (error) {
    process.exitCode = (await import('./failure.js')).reportFailure(error, args);
  }
}
