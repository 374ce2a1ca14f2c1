import type Sqlite from 'libsql';
import { UserError } from '../../text/errors.ts';

export type Parameter = string | number | null;

/** Reviews, approvals and undo work without it, so it is loaded only for a search. */
function nativeModule(): typeof Sqlite {
  try {
    return require('libsql');
  } catch {
    throw new UserError(
      'Reading receipts needs the package libsql, which did not load. Install hol-guard again, with its optional dependencies.',
    );
  }
}

/**
 * The only code that touches libsql, keeping clear of its faults: `get` can return an earlier row, binding a boolean
 * aborts the process, NUL cuts text short, and a prepared statement that meets a lock spoils later commits.
 */
export class Database {
  private readonly connection: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(path: string) {
    this.connection = new (nativeModule())(path);
    this.connection.exec('PRAGMA busy_timeout = 30000; PRAGMA synchronous = NORMAL');
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  rows<Row>(sql: string, parameters: readonly Parameter[] = []): Row[] {
    return this.prepared(sql).all(bindable(parameters)) as Row[];
  }

  /** Only for use inside `transaction`, where the lock is already held. */
  run(sql: string, parameters: readonly Parameter[] = []): void {
    this.prepared(sql).run(bindable(parameters));
  }

  transaction<T>(work: () => T): T {
    this.connection.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.connection.close();
  }

  private prepared(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

export function isDamage(error: unknown): boolean {
  return /malformed|not a database|corrupt|no such (?:table|column)|vtable constructor/i.test(String(error));
}

function bindable(parameters: readonly Parameter[]): Parameter[] {
  return parameters.map((value) =>
    typeof value === 'string' ? value.replaceAll('\0', ' ').replace(/\p{Cs}/gu, '\ufffd') : value,
  );
}
