// Well above real use: the largest family file known is 126 KB, and nests three deep.

export const MAX_MAP_FILE_BYTES = 2 * 1024 * 1024;
/** Lists and quotes inside each other. */
export const MAX_NESTING = 32;
/** Lines outside code fences. The markdown parser's time grows faster than their number. */
export const MAX_PROSE_LINES = 10_000;
/** Characters in one paragraph, bullet text or table row, for the same reason. */
export const MAX_PARAGRAPH_LENGTH = 65_536;
/** Bullets and quote marks that open lines, nested ones included. */
export const MAX_BLOCK_MARKERS = 10_000;

// The index alone is parsed with its inline markup, which costs far more. The largest known has 34 rows.
export const MAX_INDEX_BYTES = 256 * 1024;
/** Brackets, backticks, pipes and escapes in the whole index. */
export const MAX_INDEX_MARKS = 10_000;
