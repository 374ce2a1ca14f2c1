import type { Answer, JournalRecord, Survey } from '../../model/records.ts';
import { isOwnTool } from '../../model/records.ts';
import type { Database } from './database.ts';
import type { InventoryEntry, ReceiptEntry } from './entries.ts';
import { inventoryKey, inventorySearchText, publicDigits, receiptSearchText } from './entries.ts';

/** Makes in the index the change that a journal record stands for. */
export function applyRecord(database: Database, record: JournalRecord): void {
  if (record.type === 'receipt') insertReceipt(database, record);
  if (record.type === 'outcome') applyOutcome(database, record.receipt, record);
  if (record.type === 'event')
    database.run('INSERT INTO events VALUES (NULL, ?, ?)', [record.name, JSON.stringify(record)]);
  if (record.type === 'survey') applySurvey(database, record);
  if (record.type === 'acceptance') applyAcceptance(database, record);
}

function insertReceipt(database: Database, receipt: ReceiptEntry): void {
  const { id, time, harness, action, workspace, tool } = receipt;
  const columns = [
    publicDigits('receipt', id),
    id,
    time,
    harness,
    action,
    workspace,
    Number(isOwnTool(tool)),
    JSON.stringify(receipt),
  ];
  // A line that is in the journal twice, as after restoring a backup, is still one receipt.
  const isNew =
    database.run('INSERT OR IGNORE INTO receipts VALUES (NULL, unhex(?), ?, ?, ?, ?, ?, ?, ?)', columns) > 0;
  if (isNew) database.run('INSERT INTO receipt_words VALUES (last_insert_rowid(), ?)', [receiptSearchText(receipt)]);
}

function applyOutcome(database: Database, id: string, answer: Answer): void {
  const sql = 'SELECT number, entry FROM receipts WHERE digits = unhex(?)';
  for (const { number, entry } of database.rows<{ number: number; entry: string }>(sql, [
    publicDigits('receipt', id),
  ])) {
    const receipt: ReceiptEntry = { ...JSON.parse(entry), answer };
    database.run('UPDATE receipts SET entry = ? WHERE number = ?', [JSON.stringify(receipt), number]);
    database.run('UPDATE receipt_words SET search = ? WHERE number = ?', [receiptSearchText(receipt), number]);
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
  const save = (entry: InventoryEntry): unknown =>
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
