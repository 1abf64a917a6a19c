import pg from 'pg';

/** Connects as the PG variables of the environment say. */
export const pool = new pg.Pool();

export async function firstRow<Row extends object>(sql: string, ...values: unknown[]): Promise<Row | undefined> {
  return (await pool.query<Row>(sql, values)).rows[0];
}
