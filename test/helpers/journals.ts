import { Sandbox } from './sandbox.ts';

export const JOURNAL = '~/.hol-guard/journal/2027-01-01.jsonl';
export const receipt = (id, summary) => ({
  v: 1,
  type: 'receipt',
  id: `r${id}`,
  time: '2027-01-01T00:00:00.000Z',
  harness: '',
  workspace: '',
  tool: '',
  summary,
  action: 'warn',
});
export const linesOf = (records) => records.map((record) => `\n${JSON.stringify(record)}\n`).join('');
export const withJournal = (records) => new Sandbox().write({ [JOURNAL]: linesOf(records) });
