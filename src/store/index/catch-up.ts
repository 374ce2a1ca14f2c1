import type { GuardHome } from '../guard-home.ts';
import { journalFiles, readChunk } from '../journal.ts';
import { isOwnTool, type JournalRecord, type Survey } from '../records.ts';
import type { Database } from './database.ts';
import {
  type InventoryEntry,
  inventoryKey,
  inventorySearchText,
  publicDigits,
  type ReceiptEntry,
  receiptSearchText,
} from './entries.ts';

/** The index is only a cache: an index of any other version is thrown away and rebuilt. */
const INDEX_VERSION = 2;

const SCHEMA = `
  DROP TABLE IF EXISTS progress; DROP TABLE IF EXISTS receipt_text; DROP TABLE IF EXISTS receipts;
  DROP TABLE IF EXISTS inventory; DROP TABLE IF EXISTS events;
  CREATE TABLE events (number INTEGER PRIMARY KEY, name TEXT NOT NULL, entry TEXT NOT NULL);
  CREATE TABLE progress (file TEXT PRIMARY KEY, position INTEGER NOT NULL);
  CREATE TABLE receipts (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, digits TEXT NOT NULL, time TEXT NOT NULL, harness TEXT NOT NULL,
    action TEXT NOT NULL, workspace TEXT NOT NULL, own INTEGER NOT NULL, search TEXT NOT NULL, entry TEXT NOT NULL);
  CREATE INDEX receipts_by_digits ON receipts (digits);
  CREATE INDEX receipts_by_workspace ON receipts (workspace, own);
  CREATE VIRTUAL TABLE receipt_text USING fts5(search, content = '', tokenize = 'trigram', columnsize = 0);
  CREATE TABLE inventory (key TEXT PRIMARY KEY, harness TEXT NOT NULL, workspace TEXT NOT NULL, search TEXT NOT NULL, entry TEXT NOT NULL);
  PRAGMA user_version = ${INDEX_VERSION}`;

/** Brings the index up to date with the journal. Any number of processes may do so at once. */
export function catchUp(database: Database, home: GuardHome): void {
  const isCurrent = (): boolean => {
    const progress = progressOf(database);
    const sizes = journalFiles(home);
    return progress !== undefined && [...progress].every(([file, position]) => position <= (sizes.get(file) ?? -1));
  };
  if (!isCurrent()) {
    database.exec('PRAGMA journal_mode = WAL');
    database.transaction(() => isCurrent() || database.exec(SCHEMA));
  }

  const progress = progressOf(database);
  for (const [file, size] of journalFiles(home)) {
    let hasMore = (progress?.get(file) ?? 0) < size;
    while (hasMore) hasMore = database.transaction(() => indexChunk(database, home, file, size));
  }
}

function progressOf(database: Database): Map<string, number> | undefined {
  const [pragma] = database.rows<{ user_version: number }>('PRAGMA user_version');
  if (pragma?.user_version !== INDEX_VERSION) return undefined;
  const rows = database.rows<{ file: string; position: number }>('SELECT file, position FROM progress');
  return new Map(rows.map(({ file, position }) => [file, position]));
}

/** Returns true if the file has more to read. The position is read again here, under the lock. */
function indexChunk(database: Database, home: GuardHome, file: string, size: number): boolean {
  const position = progressOf(database)?.get(file) ?? 0;
  if (position >= size) return false;
  const { records, end } = readChunk(home, file, position, size);
  const lastIndexed =
    database.rows<{ last: number }>('SELECT coalesce(max(number), 0) AS last FROM receipts')[0]?.last ?? 0;
  for (const record of records) if (record.type === 'receipt') insertReceipt(database, record);
  database.run('INSERT INTO receipt_text (rowid, search) SELECT number, search FROM receipts WHERE number > ?', [
    lastIndexed,
  ]);
  for (const record of records) applyChange(database, record);
  database.run('INSERT OR REPLACE INTO progress VALUES (?, ?)', [file, end]);
  return end > position && end < size;
}

function insertReceipt(database: Database, receipt: ReceiptEntry): void {
  const { id, time, harness, action, workspace, tool } = receipt;
  const columns = [id, publicDigits('receipt', id), time, harness, action, workspace, Number(isOwnTool(tool))];
  database.run('INSERT OR IGNORE INTO receipts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)', [
    ...columns,
    receiptSearchText(receipt),
    JSON.stringify(receipt),
  ]);
}

function applyChange(database: Database, record: JournalRecord): void {
  if (record.type === 'event')
    database.run('INSERT INTO events VALUES (NULL, ?, ?)', [record.name, JSON.stringify(record)]);
  if (record.type === 'survey') applySurvey(database, record);
  if (record.type === 'acceptance') applyAcceptance(database, record);
  if (record.type !== 'outcome') return;
  const sql = 'SELECT number, search, entry FROM receipts WHERE id = ?';
  for (const { number, search, entry } of database.rows<{ number: number; search: string; entry: string }>(sql, [
    record.receipt,
  ])) {
    const receipt: ReceiptEntry = { ...JSON.parse(entry), answer: record };
    const text = receiptSearchText(receipt);
    database.run("INSERT INTO receipt_text (receipt_text, rowid, search) VALUES ('delete', CAST(? AS INTEGER), ?)", [
      number,
      search,
    ]);
    database.run('INSERT INTO receipt_text (rowid, search) VALUES (CAST(? AS INTEGER), ?)', [number, text]);
    database.run('UPDATE receipts SET search = ?, entry = ? WHERE number = ?', [text, JSON.stringify(receipt), number]);
  }
}

function applyAcceptance(database: Database, { time, key, hash }: { time: string; key: string; hash: string }): void {
  for (const row of database.rows<{ entry: string }>('SELECT entry FROM inventory WHERE key = ?', [key])) {
    const { approved: _earlier, ...entry }: InventoryEntry = JSON.parse(row.entry);
    database.run('UPDATE inventory SET entry = ? WHERE key = ?', [
      JSON.stringify({ ...entry, approved: { ...entry, hash, time } }),
      key,
    ]);
  }
}

function applySurvey(database: Database, { time, harness, workspace, artifacts }: Survey): void {
  const sql = "SELECT key, entry FROM inventory WHERE harness = ? AND workspace IN ('', ?)";
  const rows = database.rows<{ key: string; entry: string }>(sql, [harness, workspace]);
  const known = new Map<string, InventoryEntry>(rows.map(({ key, entry }) => [key, JSON.parse(entry)]));
  const save = (entry: InventoryEntry): void =>
    database.run('INSERT OR REPLACE INTO inventory VALUES (?, ?, ?, ?, ?)', [
      inventoryKey(entry),
      harness,
      entry.workspace,
      inventorySearchText(entry),
      JSON.stringify(entry),
    ]);

  for (const artifact of artifacts) {
    const scoped = { ...artifact, harness, workspace: artifact.scope === 'project' ? workspace : '' };
    const before = known.get(inventoryKey(scoped));
    known.delete(inventoryKey(scoped));
    save({
      ...scoped,
      present: true,
      firstSeen: before?.firstSeen ?? time,
      lastSeen: time,
      lastChanged: before?.present && before.hash === artifact.hash ? before.lastChanged : time,
      approved: before?.approved,
    });
  }
  for (const gone of known.values()) if (gone.present) save({ ...gone, present: false, lastChanged: time });
}
