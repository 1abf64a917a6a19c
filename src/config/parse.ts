import { readYaml } from './read-yaml.js';
import { configSchema, type Config } from './schema.js';

export function parseConfig(file: string, text: string): Config {
  return readYaml(file, text, configSchema);
}
