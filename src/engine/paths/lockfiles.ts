import { lazy } from '../../model/lazy.ts';
import { byEachName } from '../word-lists.ts';

const lockfiles = lazy(() =>
  byEachName({
    npm: ['package-lock.json', 'npm-shrinkwrap.json'],
    yarn: ['yarn.lock'],
    pnpm: ['pnpm-lock.yaml'],
    bun: ['bun.lock', 'bun.lockb'],
    deno: ['deno.lock'],
    cargo: ['Cargo.lock'],
    go: ['go.sum'],
    uv: ['uv.lock'],
    poetry: ['poetry.lock'],
    pdm: ['pdm.lock'],
    pipenv: ['Pipfile.lock'],
    'bundle bundler': ['Gemfile.lock'],
    composer: ['composer.lock'],
    mix: ['mix.lock'],
    pod: ['Podfile.lock'],
    swift: ['Package.resolved'],
    'dart flutter': ['pubspec.lock'],
    nix: ['flake.lock'],
    'dotnet nuget': ['packages.lock.json'],
    'terraform tofu': ['.terraform.lock.hcl'],
  }),
);

/** The names of the lockfiles that a package manager keeps. */
export function lockfilesOf(program: string): readonly string[] {
  return lockfiles().get(program) ?? [];
}

export function isLockfile(name: string): boolean {
  return [...lockfiles().values()].some((names) => names.includes(name));
}
