import { expect, test } from 'vitest';
import { findSecrets } from '../../src/engine/redact/find.ts';
import { OutOfTime, withinSeconds } from '../../src/system/deadline.ts';
import { judge } from '../helpers/judge.ts';

test('work that does not end is cut off, even inside a regular expression', () => {
  expect(withinSeconds(1, () => 'done')).toBe('done');
  expect(() => withinSeconds(1, () => /^(?:a+)+$/.test(`${'a'.repeat(80)}!`))).toThrow(OutOfTime);
});

// A reader whose time grows faster than its input takes minutes on these, and so fails by the test's timeout.
test.each([
  { language: 'perl', text: `unlink ${'glob '.repeat(200)}"a"`, action: 'allow' },
  { language: 'perl', text: `s${'/a'.repeat(500_000)}`, action: 'ask' },
  { language: 'javascript', text: `a${"('b')".repeat(300_000)}`, action: 'ask' },
  { language: 'javascript', text: '/*'.repeat(300_000), action: 'ask' },
  { language: 'javascript', text: '(a,'.repeat(300_000), action: 'ask' },
  { language: 'python', text: `shutil.rmtree('/usr')\n${')'.repeat(1_000_000)}`, action: 'deny' },
  { language: 'python', text: `a = '${'x '.repeat(250_000)}'\n${'a.split()\n'.repeat(20_000)}`, action: 'ask' },
  { language: 'awk', text: `{ printf "%s"${'%s"'.repeat(300_000)} }`, action: 'ask' },
  { language: 'bash', text: `ln -s ${'a -s '.repeat(200_000)}`, action: 'ask' },
  { language: 'bash', text: `f(){ f|${'f& '.repeat(300_000)}};f`, action: 'deny' },
  { language: 'bash', text: `reboot; echo ${'$(( $(a '.repeat(400_000)}`, action: 'deny' },
])('repetitive $language text ends in $action', ({ language, text, action }) => {
  const call = language === 'bash' ? text : { kind: 'code', language, code: text };
  expect(judge(call).action).toBe(action);
});

test("a path that repeats a secret's name is read once", () => {
  const text = `<${'/secret'.repeat(600_000)}> password=Xk29fLq8Zr41`;
  expect(findSecrets(text).map(({ start, end }) => text.slice(start, end))).toEqual(['Xk29fLq8Zr41']);
});
