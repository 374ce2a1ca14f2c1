import { readFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CmdParser } from '../../src/engine/readers/cmd/parser.ts';
import { parsePowerShell } from '../../src/engine/readers/powershell/syntax/parser.ts';
import { casesIn } from '../helpers/cases.ts';
import { Sandbox } from '../helpers/sandbox.ts';

// MORE_CASES may name further JSON Lines files of {shell, command}, separated as PATH is.
const moreRows = (process.env.MORE_CASES?.split(delimiter) ?? []).flatMap((file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);
const scriptsOf = (dialect) =>
  [...casesIn(`${dialect}.txt`), ...moreRows.filter(({ shell }) => shell === dialect)].map(({ command }) => command);

function nodesOf(tree, type) {
  if (typeof tree !== 'object' || tree === null) return [];
  return [...(tree.type === type ? [tree] : []), ...Object.values(tree).flatMap((child) => nodesOf(child, type))];
}

test("the reader finds the same command names and arguments as PowerShell's own parser", () => {
  const scripts = scriptsOf('powershell');
  const box = new Sandbox().write({ 'scripts.json': scripts });
  const env = {
    PATH: process.env.PATH,
    DOTNET_ROOT: process.env.DOTNET_ROOT,
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  const run = box.run('pwsh', ['-NoProfile', '-File', resolve('test/oracles/list-commands.ps1'), 'scripts.json'], {
    env,
  });
  expect(run.status, `pwsh must be on the PATH. ${run.error ?? run.stderr}`).toBe(0);

  const inOrder = (commands) => commands.map((elements) => JSON.stringify(elements)).sort();
  const valid = JSON.parse(run.stdout)
    .map((theirs, at) => ({ ...theirs, script: scripts[at] }))
    .filter(({ parses }) => parses);
  const disagreements = valid.flatMap(({ script, commands }) => {
    const tree = parsePowerShell(script);
    const ours = inOrder(nodesOf(tree, 'command').map(({ elements }) => elements.map(({ written }) => written)));
    const theirs = inOrder(commands);
    const errors = nodesOf(tree, 'error');
    const only = (list, other) => list.filter((each) => !other.includes(each));
    return errors.length === 0 && String(ours) === String(theirs)
      ? []
      : { errors, onlyOurs: only(ours, theirs), onlyTheirs: only(theirs, ours) };
  });
  console.log(
    `${valid.length} of ${scripts.length} scripts are valid PowerShell; the parsers disagree on ${disagreements.length}.`,
  );
  expect(valid.length).toBeGreaterThan(scripts.length * 0.9);
  expect(disagreements).toEqual([]);
});

test('every cmd case parses in full', () => {
  const errorsIn = (script) => {
    const parser = new CmdParser(script.split(/\r?\n/), (line) => line.replaceAll('%%', '%'));
    const errors = [];
    for (let node = parser.nextStatement(); node; node = parser.nextStatement()) errors.push(...nodesOf(node, 'error'));
    return errors;
  };
  expect(scriptsOf('cmd').flatMap(errorsIn)).toEqual([]);
});
