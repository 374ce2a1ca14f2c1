import { expect, test } from 'vitest';
import { scriptTypeNamed, scriptTypeOfPath, scriptTypeOfShebang } from '../../../src/engine/interpreter/languages.ts';
import { judge } from '../../helpers/judge.ts';

const code = (language) => ({ kind: 'code', language });
const shell = (dialect) => ({ kind: 'shell', dialect });

test.each([
  ['tools/job.py', code('python')],
  ['job.test.cts', code('javascript')],
  ['job.lua', code('lua')],
  ['C:\\tools\\JOB.PS1', shell('powershell')],
  ['job.bat', shell('cmd')],
  ['job.zsh', shell('bash')],
  ['./evaluate', undefined],
  ['job.py/notes', undefined],
  ['happy', undefined],
])('the extension of %s', (path, type) => expect(scriptTypeOfPath(path)).toEqual(type));

test.each([
  ['#!/usr/bin/python3.12', code('python')],
  ['#!/usr/bin/env -S uv run --script', code('python')],
  ['#!/usr/bin/nodejs', code('javascript')],
  ['#!/usr/bin/gawk -f', code('awk')],
  ['#!/usr/bin/env pwsh', shell('powershell')],
  ['#!/bin/sh\npython3 job.py', shell('bash')],
  ['#!/usr/bin/make -f', undefined],
  ['# python', undefined],
])('the first line of %j', (text, type) => expect(scriptTypeOfShebang(text)).toEqual(type));

test.each([
  ['TypeScript', code('javascript')],
  ['rb', code('ruby')],
  ['pwsh', shell('powershell')],
  ['constructor', undefined],
])('the name %s', (name, type) => expect(scriptTypeNamed(name)).toEqual(type));

test.each([
  ['run_code', { language: 'php', code: '$out = shell_exec("rm -rf /usr");' }],
  ['run_code', { language: 'pwsh', code: 'Remove-Item /usr -Recurse' }],
  ['run_cmd', { script: 'for d in /usr; do rm -rf $d; done' }],
])('the code given to %s as %j is read in its own language', (tool, input) => {
  expect(judge({ kind: 'external', tool, input }).rules[0]).toBe('delete.root-or-home');
});
