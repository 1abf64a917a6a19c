import type { onRequestHookHandler } from 'fastify';
import { config } from '../config.js';
import { HttpError, safeEqual } from '../lib/index.js';

/** With no key configured, the server is open. */
export const requireApiKey: onRequestHookHandler = (request, _reply, done) => {
  const given = String(request.headers['x-api-key'] ?? '');
  if (config.apiKey === '' || safeEqual(given, config.apiKey)) done();
  else done(new HttpError(401, 'A valid X-API-Key header is required'));
};
