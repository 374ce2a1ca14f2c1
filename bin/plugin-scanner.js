#!/usr/bin/env node
process.argv.splice(2, 0, 'plugin-scanner');
require('./hol-guard.js');
