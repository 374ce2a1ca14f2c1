export function accountName(): string {
  try {
    return process.getBuiltinModule('node:os').userInfo().username;
  } catch {
    // A container's user often has no name.
    return `uid ${process.getuid?.()}`;
  }
}

export function accountHome(): string {
  return process.getBuiltinModule('node:os').homedir();
}
