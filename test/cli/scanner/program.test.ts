import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../../helpers/sandbox.ts';
import { fenced, skill, THEFT } from '../../scanner/packages.ts';

const SCANNER = resolve('bin/plugin-scanner.js');
const riskySkill = () =>
  new Sandbox().write({ ...skill(fenced(THEFT)), '.plugin-scanner.toml': '[scanner]\nignore_paths = ["*"]' });

test.each([
  { args: ['.', '--json'], status: 1, stdout: '"schema_version": "scan-result.v1"' },
  { args: ['scan', '--trust-config'], status: 0, stdout: 'Suppressed by a config or baseline' },
  { args: ['--fail-on-severity', 'none', '--format', 'sarif'], status: 0, stdout: '"level": "error"' },
  { args: ['lint'], status: 1, stdout: '- RISKY_SKILL_INSTRUCTION [critical]' },
  { args: ['verify'], status: 1, stdout: 'Verification: FAIL' },
  { args: ['doctor'], status: 0, stdout: '"verify_pass": false' },
  { args: ['scan', 'nowhere'], status: 1, stderr: 'nowhere is not a folder' },
  { args: ['--format', 'x'], status: 2, stderr: 'Allowed choices' },
])('plugin-scanner $args exits with $status on a risky skill', ({ args, status, stdout = '', stderr = '' }) => {
  expect(riskySkill().run(process.execPath, [SCANNER, ...args])).toMatchObject({
    status,
    stdout: expect.stringContaining(stdout),
    stderr: expect.stringContaining(stderr),
  });
});

test('hol-guard scan adds a verdict on installing', () => {
  const { status, stdout } = riskySkill().cli('scan', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout).install_verdict).toMatchObject({ action: 'block', can_install: false });
});
