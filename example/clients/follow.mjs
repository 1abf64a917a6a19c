// Prints a line for each event, until it is stopped. Try: featuremap helper start follower -- node example/clients/follow.mjs
import { get } from 'node:http';
import { createInterface } from 'node:readline';

const { FEATUREMAP_URL, FEATUREMAP_KEY } = process.env;

get(`${FEATUREMAP_URL}/events/stream`, { headers: { 'x-api-key': FEATUREMAP_KEY } }, async (response) => {
  for await (const line of createInterface({ input: response })) {
    if (!line.startsWith('data: ')) continue;
    const { kind, subject = '' } = JSON.parse(line.slice('data: '.length));
    console.log(kind, subject);
  }
});
