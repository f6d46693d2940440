/**
 * The folders of the source, from the top down. A file may import from its own folder and from the rows
 * below it, so no two folders import each other. A folder's subfolders have places of their own.
 */
export const LAYERS = [
  ['cli', 'playground', 'bench'],
  ['bench/webhooks'],
  [
    'cli/messages',
    'bench/bytes',
    'bench/events',
    'bench/index',
    'bench/predicates',
    'bench/rules',
    'bench/soak',
  ],
  ['bench/support', 'cli/terminal'],

  ['playground/views'],
  ['playground/views/tester', 'playground/views/rules'],
  ['playground/views/inspector'],
  ['playground/views/code', 'playground/views/messages'],
  ['playground/parts'],
  ['playground/client', 'playground/editors'],
  ['playground/worker'],
  ['playground/worker/rules'],
  ['playground/worker/trial'],
  ['playground/state'],

  ['broker'],
  ['broker/server', 'broker/router'],
  ['broker/server/admin'],
  ['broker/server/addresses', 'broker/admin'],
  ['broker/queue'],
  ['broker/queue/cursors'],
  ['broker/queue/backlog'],
  ['broker/stores', 'broker/links', 'broker/messages'],
  ['broker/amqp'],
  ['broker/pacing', 'broker/rhea'],

  ['compiler/exports'],
  ['compiler/tools/plugin', 'compiler/tools/timing'],
  ['compiler/tools/module', 'compiler/tools/messages'],
  ['compiler/tools/manifest'],
  ['compiler/tools/portability'],
  ['compiler/matching/backlog'],
  ['compiler/matching'],
  ['compiler/matching/tables', 'compiler/matching/rules'],
  ['compiler/matching/programs'],
  ['compiler/matching/shapes'],
  ['compiler/analysis/review', 'compiler/editor'],
  ['compiler/analysis'],
  ['compiler/analysis/values'],
  ['compiler/analysis/logic'],
  ['compiler'],
  ['compiler/front/structured'],
  ['compiler/front/parse', 'compiler/front/check', 'compiler/front/fold'],
  ['compiler/back', 'compiler/back/layouts'],
  ['compiler/back/layouts/body'],
  ['compiler/back/layouts/named', 'compiler/back/layouts/json'],
  ['compiler/back/layouts/objects', 'compiler/back/layouts/wire'],
  ['compiler/back/layouts/lists'],
  ['compiler/back/interpret'],
  ['compiler/back/emit'],
  ['compiler/dialects'],
  ['compiler/diagnostics'],
  ['compiler/tree'],

  ['runtime'],
  ['runtime/body'],
  ['runtime/json'],
  ['runtime/wire'],
  ['runtime/host', 'runtime/like'],
  ['runtime/operators'],
  ['runtime/values'],

  ['generated/parser', 'generated/kernel'],
];

const doors = (...names) => names.map((name) => `compiler/exports/${name}.js`);
const runtime = ['runtime/index.js'];
/** Each loads a large library, so only the command or the tab that needs it imports it. */
const HEAVY = ['module/module', 'module/page-module', 'timing/profile'].map(
  (name) => `compiler/tools/${name}.js`,
);
const FOR_TOOLS = {
  compiler: [...doors('index', 'for-tools', 'for-rule-files', 'for-commands'), ...HEAVY],
  runtime,
};

/** From one top-level folder into another, where only some files may be imported. */
export const ENTRY_FILES = {
  broker: { compiler: doors('for-broker', 'for-rule-files'), runtime },
  cli: FOR_TOOLS,
  playground: FOR_TOOLS,
  compiler: { runtime },
};
