/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** A stretch of a file; the end is exclusive. */
export interface Span extends Position {
  endLine: number;
  endColumn: number;
}

/** A line of a file, from the repository root. */
export interface Place {
  file: string;
  line: number;
}

export function formatPlace({ file, line }: Place): string {
  return `${file}:${line}`;
}
