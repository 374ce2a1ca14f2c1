/** The library that a bundled file belongs to, or nothing for a file of our own. */
export function libraryOf(file) {
  return /^(?<folder>.*node_modules\/(?<name>(?:@[^/]+\/)?[^/]+))/.exec(file)?.groups;
}
