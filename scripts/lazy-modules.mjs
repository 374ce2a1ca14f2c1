// Rewrites a bundle so that each module is set up, and each of its constants is built, on first use.
//
//   // a.ts                          __modules = [() => {
//   var TABLE = new Map(rows);         var TABLE = __lazy(() => new Map(rows));
//   function find(key) {       →       function find(key) { return TABLE().get(key); }
//     return TABLE.get(key);           return [find];
//   }                                }];
//   // main.ts
//   find('x');                       __import(0, 0)('x');
//
// It takes esbuild's output before minifying, where a comment opens each file and no name hides a top-level one.
import { parseSync, visitorKeys } from 'oxc-parser';
import { libraryOf } from './libraries.mjs';

/** The name of the module that holds what esbuild puts before the first file. */
const HELPERS = 'the helpers of esbuild';

const RUNTIME = `
  const __loaded = new Array(__modules.length);
  const __import = (module, position) => (__loaded[module] ??= __modules[module]())[position];
  const __lazy = (build, value) => () => value ??= build();
  const __parts = {};
  const __part = (name) => __parts[name] ??= loadPart(name)(__import, __lazy);
`;

/**
 * `files` are the bundle's inputs, of which `entryPoint` still runs at once. `partOf` gives the name of the part that a
 * file or a library's folder goes in, if any. Returns the `main` code, which calls `loadPart(name)` for what a part
 * exports, and the code of the `parts` by name.
 */
export function withLazyModules(code, { files, entryPoint, partOf }) {
  const { entry, modules } = splitIntoModules(code, new Set(files), entryPoint);
  const bindings = new Map(modules.flatMap(bindingsOf));
  const entryCode = rewrite(code, entry, bindings);
  // Rewriting a module adds to the exports of others, so these are listed afterwards.
  const bodies = modules.map((module) => rewrite(code, module, bindings));

  const setUpsByPart = {};
  const setUps = modules.map((module) => {
    const setUp = `() => {\n${bodies[module.number]}\nreturn [${exportsOf(module)}];\n}`;
    const part = partOf(module.name);
    if (!part) return setUp;
    setUpsByPart[part] ??= [];
    const position = setUpsByPart[part].push(setUp) - 1;
    return `() => __part(${JSON.stringify(part)})[${position}]()`;
  });
  const parts = Object.entries(setUpsByPart).map(([name, list]) => [
    name,
    `module.exports = (__import, __lazy) => [${list}];`,
  ]);
  const sideEffects = modules.filter(isOnlyForSideEffects).map(({ number }) => `__import(${number});`);
  const main = [`const __modules = [${setUps}];`, RUNTIME, ...sideEffects, entryCode].join('\n');
  return { main, parts: Object.fromEntries(parts) };
}

/** A library is one module, since its files may rely on the order in which they run. */
function splitIntoModules(code, files, entryPoint) {
  const { program, comments, errors } = parseSync('bundle.cjs', code);
  if (errors.length > 0) throw new Error(errors[0].message);
  const headings = comments.filter(({ value }) => files.has(value.trim()));
  const entry = { statements: [] };
  const modules = new Map();
  for (const statement of program.body.filter(({ directive }) => !directive)) {
    const file = headings.findLast(({ end }) => end <= statement.start)?.value.trim() ?? HELPERS;
    if (file === entryPoint) {
      entry.statements.push(statement);
      continue;
    }
    const library = libraryOf(file)?.folder;
    const name = library ?? file;
    if (!library && !isDeclaration(statement))
      throw new Error(`${file} has a statement at its top level, which the hook might never run`);
    if (!modules.has(name))
      modules.set(name, { name, number: modules.size, isLibrary: library !== undefined, statements: [], exports: [] });
    modules.get(name).statements.push(statement);
  }
  return { entry, modules: [...modules.values()] };
}

/**
 * A module's top-level names, each with its kind. A `ready` value is there once the module is set up, a `lazy` one is
 * built on first use, and a `live` one may be assigned again.
 */
function bindingsOf(module) {
  const assigned = new Set();
  walk(module.statements, (node) => {
    const target = assignmentTargetOf(node);
    if (target) for (const name of namesIn(target)) assigned.add(name);
  });
  return module.statements.flatMap(declarationsIn).flatMap(({ id, init }) => {
    const isBuilt = !module.isLibrary && id.type === 'Identifier' && init && !isReady(init);
    return namesIn(id).map((name) => {
      if (assigned.has(name)) return [name, { name, module, kind: 'live' }];
      return [name, { name, module, kind: isBuilt ? 'lazy' : 'ready' }];
    });
  });
}

function declarationsIn(statement) {
  if (statement.type === 'VariableDeclaration') return statement.declarations;
  return isDeclaration(statement) ? [statement] : [];
}

function isDeclaration(statement) {
  return statement.type.endsWith('Declaration');
}

function assignmentTargetOf(node) {
  if (node.type === 'UpdateExpression') return node.argument;
  return ['AssignmentExpression', 'ForInStatement', 'ForOfStatement'].includes(node.type) ? node.left : undefined;
}

/** The variables that a declaration or an assignment sets. */
function namesIn(pattern) {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) => namesIn(property.value ?? property));
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

/** Putting off a function or a plain literal would cost more than making it. */
function isReady(value) {
  return value.type.endsWith('FunctionExpression') || (value.type === 'Literal' && !value.regex);
}

function rewrite(code, module, bindings) {
  const rewriteStatement = (statement) => {
    const edits = [];
    walk(statement, (node, parent, field) => {
      const binding = node.type === 'Identifier' && isVariable(parent, field) && bindings.get(node.name);
      if (!binding) return;
      if (field !== 'id') {
        const text = referenceTo(binding, module);
        const isShorthand = parent.shorthand && text !== node.name;
        edits.push({ start: node.start, end: node.end, text: isShorthand ? `${node.name}: ${text}` : text });
      } else if (binding.kind === 'lazy') {
        const { start, end } = parent.init;
        edits.push({ start, end: start, text: '__lazy(() => (' }, { start: end, end, text: '))' });
      }
    });
    return edited(code, statement, edits);
  };
  return module.statements.map(rewriteStatement).join('\n');
}

/** The other identifiers are the names of properties and labels. */
function isVariable(parent, field) {
  if (field === 'key' || field === 'property') return parent.computed;
  return field !== 'label';
}

/** The parentheses keep the meaning after `new`. */
function referenceTo(binding, user) {
  const { name, module, kind } = binding;
  if (module === user) return kind === 'lazy' ? `(${name}())` : name;
  if (!module.exports.includes(binding)) module.exports.push(binding);
  const imported = `__import(${module.number}, ${module.exports.indexOf(binding)})`;
  return kind === 'ready' ? `(${imported})` : `(${imported}())`;
}

/** Such a library, a polyfill for one, has no first use to wait for. */
function isOnlyForSideEffects({ statements, exports }) {
  return exports.length === 0 && !statements.every(isDeclaration);
}

function exportsOf({ exports }) {
  return exports.map((binding) => (binding.kind === 'live' ? `() => ${binding.name}` : binding.name)).join(', ');
}

function edited(code, { start, end }, edits) {
  let text = '';
  let at = start;
  for (const edit of edits.toSorted((one, other) => one.start - other.start)) {
    text += code.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return text + code.slice(at, end);
}

function walk(node, visit, parent, field) {
  if (Array.isArray(node)) {
    for (const item of node) walk(item, visit, parent, field);
  } else if (node) {
    visit(node, parent, field);
    for (const key of visitorKeys[node.type]) walk(node[key], visit, node, key);
  }
}
