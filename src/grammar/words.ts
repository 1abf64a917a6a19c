// Kept apart from definitions.ts, so that the binary can tell a verb from a command without loading either.

/** The first word of each verb, with its line in `featuremap --help`. */
export const VERB_WORDS: Readonly<Record<string, string>> = {
  launch: 'start the server on a free port, with private state and a random key',
  attach: 'use a server that is already running',
  doctor: "check the run's server and list its processes",
  restart: 'restart the server on the same port and state',
  stop: "end the run's processes and delete its private state",
  port: 'find a spare port, for a helper or a client that listens',
  logs: "read the server's log",
  api: 'send a request and assert on the response',
  ws: 'listen to a WebSocket, or capture it in the background',
  stub: 'run a loopback HTTP server that records requests and plays replies',
  helper: 'run a background process that outlives the recipe',
  exec: 'run a client program with FEATUREMAP_URL and FEATUREMAP_KEY set',
  assert: 'assert on a value, on JSON, or on a list of events',
};

/** Starts a stub or a capture in the process that a verb has made for it. Not for users. */
export const SERVICE_WORD = '__service';
