import type * as ChildProcess from 'node:child_process';
import type * as Crypto from 'node:crypto';
import type * as V8 from 'node:v8';
import type Sqlite from 'libsql';
import { UserError } from '../model/errors.ts';

// The only modules that are loaded on first use. Everything else is a static import.

/** It brings Node's streams and sockets with it, and most calls start no process. */
export function childProcess(): typeof ChildProcess {
  return process.getBuiltinModule('node:child_process');
}

/** It too brings the streams, and most calls hash only short texts. */
export function nodeCrypto(): typeof Crypto {
  return process.getBuiltinModule('node:crypto');
}

/** It brings the streams as well, and is needed only to write a code cache. */
export function nodeV8(): typeof V8 {
  return process.getBuiltinModule('node:v8');
}

/** A native module, which cannot be bundled and may be missing. Reviews, approvals and undo work without it. */
export function sqlite(): typeof Sqlite {
  try {
    return require('libsql') as typeof Sqlite;
  } catch {
    throw new UserError(
      'Reading receipts needs the package libsql, which did not load. Install hol-guard again, with its optional dependencies.',
    );
  }
}
