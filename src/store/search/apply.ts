import { entriesAfterSurvey, entryAfterAcceptance, InventoryEntry, inventoryKey } from '../../model/inventory.ts';
import { publicDigits } from '../../model/public-id.ts';
import { ReceiptEntry } from '../../model/receipt-entry.ts';
import type { JournalRecord, Receipt } from '../../model/records.ts';
import { isOwnTool } from '../../model/records.ts';
import type { Database, Parameter } from './database.ts';
import { inventorySearchText, receiptSearchText } from './search-text.ts';

/** Writes what a journal record changes into the index's tables. */
export function applyRecord(database: Database, record: JournalRecord): void {
  switch (record.type) {
    case 'receipt':
      insertReceipt(database, record);
      return;
    case 'outcome':
      updateReceipt(database, record.receipt, { answer: record });
      return;
    case 'changes':
      updateReceipt(database, record.receipt, { changed: record.changed });
      return;
    case 'event':
      database.run('INSERT INTO events VALUES (NULL, ?, ?)', [record.name, JSON.stringify(record)]);
      return;
    case 'survey': {
      const known = inventoryWhere(database, "harness = ? AND workspace IN ('', ?)", [
        record.harness,
        record.workspace,
      ]);
      for (const entry of entriesAfterSurvey(known, record)) saveInventory(database, entry);
      return;
    }
    case 'acceptance':
      for (const entry of inventoryWhere(database, 'key = ?', [record.key]))
        saveInventory(database, entryAfterAcceptance(entry, record));
  }
}

function insertReceipt(database: Database, receipt: Receipt): void {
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

function updateReceipt(database: Database, id: string, news: Pick<ReceiptEntry, 'answer' | 'changed'>): void {
  const digits = publicDigits('receipt', id);
  const row = 'FROM receipts WHERE digits = unhex(?)';
  for (const earlier of database.values(ReceiptEntry, `SELECT entry AS json ${row}`, [digits])) {
    const entry = { ...earlier, ...news };
    database.run('UPDATE receipts SET entry = ? WHERE digits = unhex(?)', [JSON.stringify(entry), digits]);
    database.run(`UPDATE receipt_words SET search = ? WHERE number = (SELECT number ${row})`, [
      receiptSearchText(entry),
      digits,
    ]);
  }
}

function inventoryWhere(database: Database, condition: string, parameters: readonly Parameter[]): InventoryEntry[] {
  return database.values(InventoryEntry, `SELECT entry AS json FROM inventory WHERE ${condition}`, parameters);
}

function saveInventory(database: Database, entry: InventoryEntry): void {
  const columns = [
    inventoryKey(entry),
    entry.harness,
    entry.workspace,
    inventorySearchText(entry),
    JSON.stringify(entry),
  ];
  database.run('INSERT OR REPLACE INTO inventory VALUES (?, ?, ?, ?, ?)', columns);
}
