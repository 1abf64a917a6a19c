import * as z from 'zod/mini';
import { configSchema } from './schema.js';

/** What editors check `featuremap.yaml` against. */
export function configJsonSchema(): object {
  return { title: 'featuremap.yaml', ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }) };
}
