// Well above real use: the largest family file known is 126 KB, and nests three deep.

export const MAX_MAP_FILE_BYTES = 2 * 1024 * 1024;
/** Lists and quotes inside each other. */
export const MAX_NESTING = 32;
/** Lines outside code fences. The markdown parser's time grows faster than their number. */
export const MAX_PROSE_LINES = 10_000;
/** Characters in one paragraph, bullet text or table row, for the same reason. */
export const MAX_PARAGRAPH_LENGTH = 65_536;
