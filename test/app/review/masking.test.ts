import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { githubToken } from '../../helpers/fake-keys.ts';
import { password, privateKey } from '../../helpers/generated-secrets.ts';
import { CLI, Sandbox } from '../../helpers/sandbox.ts';

const SETTINGS = '~/.hol-guard/settings.toml';
const redact = (box, input, ...args) => box.run(process.execPath, [CLI, 'redact', ...args], { input });
const event = (box, name, fields) =>
  box.hook(JSON.stringify({ hook_event_name: name, session_id: 's', cwd: box.project, ...fields }));
const afterBash = (box, stdout) =>
  event(box, 'PostToolUse', { tool_name: 'Bash', tool_response: { stdout, interrupted: false } });
const shownOutput = (box, stdout) =>
  afterBash(box, stdout).reply.hookSpecificOutput?.updatedToolOutput.stdout ?? stdout;

test('tool output is masked in its own shape, and clean output gets no reply', () => {
  const box = new Sandbox();
  expect(afterBash(box, `a ${githubToken()}`).reply.hookSpecificOutput.updatedToolOutput).toEqual({
    stdout: expect.stringMatching(/^a \[REDACTED:github-token:/),
    interrupted: false,
  });
  expect(afterBash(box, 'all clean')).toMatchObject({ status: 0, stdout: '' });
  expect(event(box, 'MessageDisplay', { delta: githubToken() }).reply.hookSpecificOutput.displayContent).toContain(
    '[REDACTED',
  );
});

test('a private address is masked in output from strict up, and in records always', () => {
  const box = new Sandbox();
  expect(shownOutput(box, '172.17.0.2')).toBe('172.17.0.2');
  box.bash('curl 172.17.0.2');
  expect(box.stored()).not.toContain('172.17.0.2');
  expect(shownOutput(box.write({ [SETTINGS]: 'security_level = "strict"' }), '172.17.0.2')).toContain(
    '[REDACTED:private-ip:',
  );
});

test('the user can switch off a kind or exempt a value; a project cannot', () => {
  const text = `a@corp.io ${githubToken(1)} ${githubToken(2)}`;
  const box = new Sandbox().write({ '.hol-guard.toml': 'unmasked_kinds = ["github-token"]' });
  box.cli('settings', 'set', 'unmasked-kinds', 'email');
  box.cli('settings', 'set', 'unmasked-values', githubToken(1));
  expect(shownOutput(box, text).split(' ')).toEqual([
    'a@corp.io',
    githubToken(1),
    expect.stringContaining('[REDACTED'),
  ]);
  expect(box.cli('settings', 'set', 'unmasked-kinds', 'e-mail').stderr).toContain('did you mean "email"');
});

test('when masking fails, the text is withheld and the turn goes on', () => {
  const box = new Sandbox();
  mkdirSync(box.path('~/.hol-guard/mask.key'), { recursive: true });
  const { status, reply } = afterBash(box, githubToken());
  expect(status).toBe(0);
  expect(reply.hookSpecificOutput.updatedToolOutput).toEqual({
    stdout: expect.stringContaining('withheld'),
    interrupted: false,
  });
});

test('redact filters text byte for byte, and JSON by its keys', () => {
  const box = new Sandbox();
  const clean = `\uFEFF${'héllo 中文\r\n'.repeat(20_000)}`;
  expect(redact(box, `${clean}${githubToken()}`).stdout).toBe(clean + redact(box, githubToken()).stdout);
  expect(JSON.parse(redact(box, '{"password": "hunter2x", "n": 1}', '--json').stdout)).toEqual({
    password: expect.stringContaining('[REDACTED'),
    n: 1,
  });
  expect(redact(box, 'A=1\0DB_PASSWORD=hunter2x\0B=2\0').stdout.split('\0')).toEqual([
    'A=1',
    expect.stringMatching(/^DB_PASSWORD=\[REDACTED:password:\w+\]$/),
    'B=2',
    '',
  ]);
  expect(redact(box, Buffer.from(githubToken(), 'utf16le'))).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('UTF-16'),
  });
});

describe('writing back', () => {
  const real = `port = 80\npassword = "${password(1)}"\n${privateKey(1).lines.join('\n')}\n`;
  const setUp = () => {
    const box = new Sandbox().write({ 'app.conf': real });
    const seen = shownOutput(box, real);
    return {
      box,
      seen,
      line: seen.split('\n')[1],
      call: (tool, input) => box.hook(box.payload(tool, { file_path: box.path('app.conf'), ...input })),
    };
  };

  test('a rewritten file gets its real values back, with no decision and nothing stored', () => {
    const { box, seen, call } = setUp();
    const { reply, decision } = call('Write', { content: seen.replace('port = 80', 'port = 81') });
    expect(reply.hookSpecificOutput.updatedInput.content).toEqual(real.replace('port = 80', 'port = 81'));
    expect(decision).toBeUndefined();
    expect(box.stored()).not.toContain(password(1));
  });

  test('so does an edit', () => {
    const { line, call } = setUp();
    const realLine = real.split('\n')[1];
    expect(
      call('Edit', { old_string: line, new_string: `${line} # mine` }).reply.hookSpecificOutput.updatedInput,
    ).toMatchObject({ old_string: realLine, new_string: `${realLine} # mine` });
  });

  test('a value is not put back where it would then be readable', () => {
    const { line, call } = setUp();
    const { decision, reason, stdout } = call('Edit', {
      old_string: line,
      new_string: line.replace('password', 'note'),
    });
    expect(decision).toBe('deny');
    expect(stdout).not.toContain(password(1));
    expect(reason).toContain('Edit only the text around the value');
  });

  test('a mask never moves a value into another file or a command, at any level', () => {
    const { box, seen, line, call } = setUp();
    box.write({ [SETTINGS]: 'security_level = "gentle"' });
    expect(call('Write', { file_path: box.path('other.conf'), content: seen }).decision).toBe('deny');
    expect(box.bash(`cat > app.conf <<'END'\n${seen}END`).decision).toBe('deny');
    expect(box.hook(box.payload('mcp__files__write_file', { path: 'app.conf', content: line })).decision).toBe('deny');
    expect(box.bash(`echo '${line}'`).decision).toBe('deny');
  });

  test('a look-alike passes, and so does a mask that the file already holds', () => {
    const { box, seen, call } = setUp();
    expect(call('Write', { content: 'a = "[REDACTED:password:0123456789ab]"' }).stdout).toBe('');
    box.write({ 'app.conf': seen });
    expect(call('Write', { content: `${seen}more` }).stdout).toBe('');
  });
});

describe('audit logs', () => {
  test('one redacted line an event, with alerts apart, and the same facts in the journal', () => {
    const box = new Sandbox();
    event(box, 'SessionStart', {});
    box.bash(`echo "a\nb\u2028\u001b[2J" ${githubToken()}`);
    box.bash('git push -f');
    box.bash('git push -f', { hook_event_name: 'PostToolUse', tool_response: { stdout: githubToken(2) } });
    const namesIn = (file) =>
      box
        .read(`~/.hol-guard/logs/${file}`)
        .trimEnd()
        .split(/[\n\u2028]/)
        .map((line) => line.split(' ')[1]);
    expect(namesIn('security.log')).toEqual(['start', 'verdict', 'verdict', 'approval', 'redaction']);
    expect(namesIn('alerts.log')).toEqual(['verdict', 'approval']);
    expect(box.stored()).not.toContain('ghp_');
    expect(statSync(box.path('~/.hol-guard/logs/security.log')).mode & 0o077).toBe(0);

    rmSync(box.path('~/.hol-guard/logs'), { recursive: true });
    expect(
      box
        .json('events')
        .items.map((item) => item.event_name)
        .sort(),
    ).toEqual(['approval', 'redaction', 'start', 'verdict', 'verdict']);
    expect(box.json('events', '--name', 'redaction').items).toMatchObject([
      { payload: { source: 'Bash', kinds: { 'github-token': 1 } } },
    ]);
  });

  test('the folder can be moved, where the logs are rotated and protected', () => {
    const box = new Sandbox().write({
      [SETTINGS]: 'log_dir = "~/audit"',
      '~/audit/security.log': 'x'.repeat(10 * 1024 * 1024),
    });
    box.bash('ls');
    expect(box.bash('rm ~/audit/alerts.log').decision).toBe('deny');
    expect(readdirSync(box.path('~/audit')).sort()).toEqual(['alerts.log', 'security.log', 'security.log.1']);
  });

  test('a log that cannot be written leaves the verdict and the receipt standing', () => {
    const box = new Sandbox().write({ '~/.hol-guard/logs': 'not a folder' });
    expect(box.bash('reboot').decision).toBe('deny');
    expect(box.json('receipts').items).toHaveLength(1);
  });
});

test('guidance is added only on a hit, and can be reworded or switched off', () => {
  const box = new Sandbox();
  const guidanceFor = (prompt) =>
    event(box, 'UserPromptSubmit', { prompt }).reply.hookSpecificOutput?.additionalContext;
  expect(guidanceFor('Show me the API key')).toEqual(expect.stringContaining('Do not reveal'));
  expect(guidanceFor('Add a password field')).toBeUndefined();
  box.cli('settings', 'set', 'reply-guidance', 'Refer to IT.');
  expect(guidanceFor('Show me the API key')).toBe('Refer to IT.');
  box.cli('settings', 'set', 'reply-guidance', '');
  expect(guidanceFor('Show me the API key')).toBeUndefined();
});
