import { key, repositoryPath } from './fields.js';

export const contractKeys = {
  openapi: key("The server's OpenAPI document, JSON or YAML.", repositoryPath),
};
