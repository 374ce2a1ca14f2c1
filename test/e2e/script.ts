/**
 * The `[tool, input]` that a scripted model calls next, or nothing once it is done. A script is a list of such calls,
 * one for each turn. Any one of them, or the whole list, may be a function from the tool results so far to the call.
 */
export function nextCall(script, results) {
  const step = Array.isArray(script) ? script[results.length] : script;
  return typeof step === 'function' ? step(results) : step;
}
