export const text = { type: 'string' };
export const integer = { type: 'integer' };
export const flag = { type: 'boolean' };
export const noContent = { type: 'null', description: 'Done' };

export function object(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

export function listOf(item: object): object {
  return { type: 'array', items: item };
}

export const idParams = object({ id: text });
export const nameParams = object({ name: text });
export const errors = { '4xx': object({ statusCode: integer, error: text, message: text }) };

export interface ById {
  Params: { id: string };
}

export interface ByName {
  Params: { name: string };
}
