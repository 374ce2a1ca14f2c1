// Written by "hol-guard install", which replaces it.
// dsh's settings name this module, whose path never changes.
import { engine, guardHome } from '../../install/engine-loader.mjs';

const name = 'hol-guard';
const inject = ['tools', 'systemPrompt'];
const apply = (context, config) => engine().applyToDsh(context, config, { guardHome });

/** @public What dsh expects of a plugin. */
export { apply, inject, name };
