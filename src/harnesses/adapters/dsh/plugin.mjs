// Written by "hol-guard install", which replaces it.
// dsh's settings name this module, whose path never changes.
import { engine, guardHome } from '../../install/engine-loader.mjs';

export const name = 'hol-guard';
export const inject = ['tools', 'systemPrompt'];
export const apply = (context, config) => engine().applyToDsh(context, config, { guardHome });
