import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from './constants.js';
import { integer, listOf, object } from './schemas.js';

export interface PageQuery {
  limit: number;
  offset: number;
}

export const pageQuery = {
  limit: { type: 'integer', minimum: 1, maximum: MAX_PAGE_SIZE, default: DEFAULT_PAGE_SIZE },
  offset: { type: 'integer', minimum: 0, default: 0 },
};

export function pageOf(item: object): object {
  return object({ items: listOf(item), total: integer }, { nextOffset: integer });
}

export function paginate<T>(all: T[], query: PageQuery): { items: T[]; total: number; nextOffset?: number } {
  const end = query.offset + query.limit;
  return { items: all.slice(query.offset, end), total: all.length, nextOffset: end < all.length ? end : undefined };
}
