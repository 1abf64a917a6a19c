export * from './constants.js';
export { conflict, found, HttpError, invalid } from './errors.js';
export { newId } from './ids.js';
export { pageOf, pageQuery, paginate, type PageQuery } from './pagination.js';
export * from './schemas.js';
export { safeEqual, sha256, sign } from './signing.js';
export { Store } from './store.js';
export { checkName, checkUrl, checkVariableName } from './validation.js';
