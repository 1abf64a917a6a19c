import { checkUrl, DELIVERY_ATTEMPTS, DELIVERY_TIMEOUT_MS, found, newId, sign, Store } from '../lib/index.js';
import type { ServerEvent } from './events.js';

export interface WebhookInput {
  url: string;
  kinds: string[];
  signingKey?: string;
}

interface Webhook extends WebhookInput {
  id: string;
}

interface Delivery {
  id: string;
  webhook: string;
  kind: string;
  attempts: number;
  delivered: boolean;
}

const webhooks = new Store<Webhook>('webhooks');
const deliveries = new Store<Delivery>('deliveries');

export function createWebhook(input: WebhookInput): Webhook {
  const id = newId('hook');
  return webhooks.save(id, { id, url: checkUrl(input.url), kinds: input.kinds, signingKey: input.signingKey });
}

export function listWebhooks(): Webhook[] {
  return webhooks.all();
}

export function deleteWebhook(id: string): void {
  found(webhooks.lookup(id), 'webhook');
  webhooks.remove(id);
}

export function listDeliveries(id: string): Delivery[] {
  found(webhooks.lookup(id), 'webhook');
  return deliveries.all().filter((delivery) => delivery.webhook === id);
}

function send(webhook: Webhook, body: string): Promise<boolean> {
  const headers = {
    'content-type': 'application/json',
    ...(webhook.signingKey && { 'x-signature': `sha256=${sign(body, webhook.signingKey)}` }),
  };
  const signal = AbortSignal.timeout(DELIVERY_TIMEOUT_MS);
  return fetch(webhook.url, { method: 'POST', headers, body, signal, redirect: 'manual' }).then(
    (response) => response.ok,
    () => false,
  );
}

async function deliver(webhook: Webhook, event: ServerEvent): Promise<void> {
  const delivery = { id: newId('delivery'), webhook: webhook.id, kind: event.kind, attempts: 0, delivered: false };
  while (!delivery.delivered && delivery.attempts < DELIVERY_ATTEMPTS) {
    delivery.attempts += 1;
    delivery.delivered = await send(webhook, JSON.stringify(event));
  }
  deliveries.save(delivery.id, delivery);
}

export function notifyWebhooks(event: ServerEvent): void {
  for (const webhook of webhooks.all()) {
    if (webhook.kinds.length === 0 || webhook.kinds.includes(event.kind)) void deliver(webhook, event);
  }
}
