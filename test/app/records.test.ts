import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { localMcpTools } from '../../src/app/mcp-tools.ts';
import { rewriteRecords } from '../../src/app/receipts.ts';
import { rewriteLines } from '../../src/system/rewrite-lines.ts';
import { guardIn } from '../helpers/app.ts';
import { JOURNAL, linesOf, receipt, withJournal } from '../helpers/journals.ts';
import { Sandbox } from '../helpers/sandbox.ts';

const SECRET = 'vq7mkz2rtlw9xb4n';
const COMMAND = `mongosh -u app -p ${SECRET} --eval 'db.dropDatabase()'`;
const TODAY = new Date().toISOString();
const TODAYS_JOURNAL = `~/.hol-guard/journal/${TODAY.slice(0, 10)}.jsonl`;
const PAST_JOURNAL = '~/.hol-guard/journal/2020-01-01.jsonl';
const LOG = '~/.hol-guard/logs/security.log';

function filesWithSecret({ guardHome }) {
  const isFile = (name) => statSync(join(guardHome, name)).isFile();
  const files = readdirSync(guardHome, { recursive: true }).filter(isFile);
  return files.filter((name) => readFileSync(join(guardHome, name)).includes(SECRET));
}

describe('a secret in a call', () => {
  test('is in no message, record, request, grant or checkpoint, and the grant still matches', () => {
    const box = new Sandbox().commit({ 'a.txt': 'one' });
    const stop = box.bash(`touch b.txt; ${COMMAND}`).stdout;
    expect(stop).toContain('mongosh -u app -p [REDACTED:');
    const [request] = box.json('approvals').items;
    const approval = box.cli('approvals', 'approve', request.request_id, '--remember');
    expect(approval.status).toBe(0);
    expect(box.bash(COMMAND).stdout).toBe('');
    expect(box.bash(COMMAND.replace(SECRET, 'an0ther0ne')).stdout).not.toBe('');
    expect(stop + approval.stdout + box.cli('command', 'explain', COMMAND).stdout).not.toContain(SECRET);
    expect(filesWithSecret(box)).toEqual([]);
  });

  test('is in no inventory, scan or planned install', () => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: `unzip -P ${SECRET} a.zip; rm -rf ~` }] }] };
    const db = { command: 'npx', args: ['mongosh', '-p', SECRET], env: { DB_PW: SECRET } };
    const box = new Sandbox().write({
      '.mcp.json': JSON.stringify({ mcpServers: { db } }),
      '~/.claude/settings.json': JSON.stringify({ hooks }),
      'hooks/hooks.json': JSON.stringify({ hooks }),
      '.claude-plugin/plugin.json': { name: 'shop' },
    });
    const commands = [
      ['abom', '--json'],
      ['inventory', '--json'],
      ['diff', 'claude-code'],
      ['scan', '.', '--json'],
      ['install', 'claude-code', '--dry-run'],
    ];
    for (const args of commands) {
      const { stdout } = box.cli(...args);
      expect(stdout, args[0]).toContain('unzip -P [REDACTED:');
      expect(stdout, args[0]).not.toContain(SECRET);
    }
    expect(filesWithSecret(box)).toEqual([]);
  });
});

describe('what an earlier version stored', () => {
  const leaky = (id, more) => ({ ...receipt(id, COMMAND), reason: `It uses ${SECRET}.`, ...more });

  test("is masked for readers while today's file stays as it is", async () => {
    const lines = linesOf([leaky(1, { time: TODAY })]);
    const box = new Sandbox().write({ [TODAYS_JOURNAL]: lines });
    const tools = localMcpTools(guardIn(box), undefined);
    expect((await tools.search(SECRET)).count).toBe(0);
    expect((await tools.search('mongosh')).results[0].title).toContain('-p [REDACTED:');
    expect(box.cli('events', '--json').stdout).not.toContain(SECRET);
    expect(box.read(TODAYS_JOURNAL)).toBe(lines);
    expect(filesWithSecret(box)).toEqual([join('journal', `${TODAY.slice(0, 10)}.jsonl`)]);
  });

  test('is rewritten once, keeping ids, order, masks, unknown fields and torn lines', () => {
    const earlierMask = 'unzip -P [REDACTED:password:0123456789ab] a.zip';
    const torn = JSON.stringify(leaky(9)).slice(0, -60);
    const records = [leaky(2, { colour: 'red' }), receipt(1, earlierMask), { v: 1, type: 'later', summary: COMMAND }];
    const box = new Sandbox().write({ [PAST_JOURNAL]: `${linesOf(records)}${torn}` });
    expect(box.json('receipts').items).toHaveLength(2);
    const lines = box.read(PAST_JOURNAL).split('\n').filter(Boolean);
    expect(lines.slice(0, 3).map((line) => JSON.parse(line))).toMatchObject([
      { id: 'r2', colour: 'red' },
      { id: 'r1', summary: earlierMask },
      { type: 'later' },
    ]);
    expect(lines[3]).toMatch(/^\{"v":1,"type":"receipt","id":"r9".*-p \[REDACTED:/);
    expect(filesWithSecret(box)).toEqual([]);

    const { ino } = statSync(box.path(PAST_JOURNAL));
    box.json('receipts');
    expect(statSync(box.path(PAST_JOURNAL)).ino).toBe(ino);
  });

  test('leaves the logs too, by rotating a live one that holds a secret from a past day', () => {
    const line = (time) => `${time} verdict codex ${JSON.stringify({ summary: COMMAND })}\n`;
    const alerts = '~/.hol-guard/logs/alerts.log';
    const box = withJournal([leaky(1)]).write({ [LOG]: line('2020-01-01T00:00:00Z'), [alerts]: line(TODAY) });
    expect(rewriteRecords(guardIn(box))).toEqual([]);
    expect(box.read(`${LOG}.1`)).toMatch(
      /^2020-01-01T00:00:00Z verdict codex \{"summary":"mongosh -u app -p \[REDACTED:/,
    );
    expect(existsSync(box.path(LOG))).toBe(false);
    expect(box.read(alerts)).toBe(line(TODAY));
  });

  test('is indexed again after a rewrite that was killed before anything else', async () => {
    const event = { v: 1, type: 'event', time: TODAY, name: 'start', harness: '', details: {} };
    const box = withJournal([receipt(1, 'ls'), event]);
    await guardIn(box).records().countReceipts();
    rewriteLines(box.path(JOURNAL), (line) => line.replace('"ls"', `"ls ${'a'.repeat(500)}"`));
    expect(await guardIn(box).records().events('start', 10)).toHaveLength(1);
    expect(await guardIn(box).records().countReceipts({ text: 'aaaa' })).toBe(1);
  });

  test('is not replaced if it grows during the rewrite', () => {
    const box = new Sandbox().write({ log: 'one\n' });
    const change = (line) => {
      appendFileSync(box.path('log'), 'two\n');
      return line.toUpperCase();
    };
    expect(rewriteLines(box.path('log'), change)).toBe(false);
    expect(box.read('log')).toBe('one\ntwo\n');
  });
});
