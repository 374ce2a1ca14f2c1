/** A file's text. See `scripts/raw-imports.mjs`. */
declare module '*?raw' {
  const text: string;
  export default text;
}
