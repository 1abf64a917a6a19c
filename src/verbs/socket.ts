import { WebSocket } from 'ws';
import { connectionTrouble, requestTarget } from '../runtime/http.js';
import { unique } from '../support/collections.js';
import { StreamLimit } from './stream-limit.js';

const HANDSHAKE_MS = 30_000;
const GOODBYE_MS = 500;

export interface SocketSpec {
  base: string;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  /** Sent once the socket is open. */
  frames: string[];
  /** Leave this long after it opens. */
  seconds?: number;
}

export interface SocketState {
  /** Of the handshake: 101, or a refusal. Absent when there was no answer. */
  status?: number;
  error?: string;
  /** The server has not closed it. */
  open: boolean;
  /** It sent more than we keep, so we left. */
  truncated?: true;
  /** How the server closed it. */
  close?: { code: number; reason: string };
}

/** A client's socket. Trouble ends up in its state, and is never thrown. */
export class Connection {
  readonly state: SocketState = { open: false };
  /** The handshake is over, for better or worse. */
  readonly opened: Promise<void>;
  readonly ended: Promise<SocketState>;
  private readonly socket: WebSocket;
  private left = false;

  constructor({ base, path, headers, frames, seconds }: SocketSpec, onFrame: (text: string) => void) {
    const { state } = this;
    const protocols = unique(headers['sec-websocket-protocol']?.match(/[\w!#$%&'*+.^`|~-]+/g) ?? []);
    const socket = (this.socket = new WebSocket(base, protocols, {
      headers,
      handshakeTimeout: HANDSHAKE_MS,
      // Parsed as part of a URL, the path would not be sent as typed.
      finishRequest: (request) => Object.assign(request, { path: requestTarget(base, path) }).end(),
    }));
    socket.on('error', (error) => (state.error ??= connectionTrouble(error)));
    const limit = new StreamLimit();
    socket.on('message', (data: Buffer) => {
      if (this.left || state.truncated) return;
      onFrame(data.toString());
      limit.add(data.length);
      if (!limit.reached || this.left) return;
      state.truncated = true;
      this.leave();
    });
    socket.on('unexpected-response', (_request, response) => {
      state.status = response.statusCode;
      socket.terminate();
    });
    socket.on('open', () => {
      Object.assign(state, { status: 101, open: true });
      for (const frame of frames) socket.send(frame);
      if (seconds !== undefined) setTimeout(() => this.leave(), seconds * 1000).unref();
    });
    this.opened = new Promise((resolve) => socket.on('open', resolve).on('close', () => resolve()));
    this.ended = new Promise((resolve) => {
      socket.on('close', (code, reason) => {
        if (state.open && !this.left) Object.assign(state, { open: false, close: { code, reason: reason.toString() } });
        resolve(state);
      });
    });
  }

  send(text: string): Promise<boolean> {
    return new Promise((resolve) => this.socket.send(text, (error) => resolve(!error)));
  }

  /** Closes it from our side, unless the server has begun to. Later frames are ignored. */
  leave(): void {
    if (this.socket.readyState === WebSocket.OPEN) {
      this.left = true;
      this.socket.close(1000);
    }
    setTimeout(() => this.socket.terminate(), GOODBYE_MS).unref();
  }
}
