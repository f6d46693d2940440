#!/usr/bin/env node
/** The command line. Each command is loaded only when it runs, as some take long to import. */
import { Command, InvalidArgumentError, Option } from 'commander';
import { createRequire } from 'node:module';
import { DIALECTS, LAYOUTS } from '../compiler/exports/for-tools.js';
import { describeError, EXIT } from './terminal/exit.js';

const { version } = createRequire(import.meta.url)('filtc/package.json') as { version: string };

const DIALECT_HELP = `one of ${Object.keys(DIALECTS).join(', ')}; amqp by default`;
const LAYOUT_NAMES = Object.keys(LAYOUTS).join(', ');

const program = new Command('filtc')
  .description('A filter compiler for message brokers.')
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.success : EXIT.trouble));

function command(usage: string, description: string, load: () => Promise<{ run: Run }>): Command {
  return program
    .command(usage)
    .description(description)
    .action(async (...args: unknown[]) => {
      process.exitCode = await (await load()).run(...(args as never[]));
    });
}

type Run = (...args: never[]) => number | Promise<number>;

function filterCommand(...args: Parameters<typeof command>): Command {
  return command(...args)
    .option('-d, --dialect <name>', DIALECT_HELP)
    .option(
      '-l, --layout <name>',
      `one of ${LAYOUT_NAMES}; json for events and plain records, and else rhea`,
    )
    .option(
      '--pattern',
      "the filter is an EventBridge pattern, an SNS policy or Lambda's criteria: its JSON, or a file that holds it",
    )
    .option(
      '--schema <file>',
      'the fields that the filter may name, as JSON Schema or a plain schema',
    )
    .option(
      '--coerce <name=type>',
      'reads the text at a name or path as a number or boolean; repeatable',
      collect,
    )
    .option(
      '-p, --param <name=value>',
      "binds @name, to JSON or else to text, or a template's parameter; repeatable",
      collect,
    );
}

function messageCommand(...args: Parameters<typeof command>): Command {
  return filterCommand(...args).option(
    '-f, --filter <name>',
    "runs only this one of a manifest's filters; repeatable",
    collect,
  );
}

function adminCommand(...args: Parameters<typeof command>): Command {
  return command(...args)
    .requiredOption('--admin-port <number>', 'the one that `filtc serve` was given', portNumber)
    .option('--json', 'print JSON');
}

function paramOption(): Option {
  return new Option(
    '-p, --param <name=value>',
    "gives a template's parameter its value, or names ARM's parameters file; repeatable",
  ).argParser(collect);
}

function formatOption(): Option {
  return new Option('--format <name>', "for GitHub's annotations, or for a pull request")
    .choices(['text', 'github', 'markdown'])
    .conflicts(['json', 'code']);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 0 to 65535.');
}

function byteCount(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of bytes.');
}

function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

function seconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of seconds.');
}

function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

command(
  'build <manifest>',
  'compile a manifest of filters into a module',
  () => import('./build.js'),
)
  .requiredOption('-o, --output <file>', 'a .ts, .mjs or .cjs file')
  .option('--check', 'write nothing, and fail if the output is stale')
  .option('--watch', 'build again whenever the manifest or its schema changes')
  .addOption(paramOption());

filterCommand(
  'check <filter>',
  'check a filter, or a manifest, a routes file, or a file that deploys rules to AWS or Azure',
  () => import('./check.js'),
)
  .option(
    '--target <broker>',
    'rabbitmq, activemq, service-bus, eventbridge, sns or lambda: will the filter run there, and mean the same?',
  )
  .option('--code', 'print the generated code')
  .option('--json', 'print the diagnostics as JSON')
  .addOption(formatOption());

messageCommand(
  'explain <filter> [messages]',
  'say why messages (JSON, a file, or standard input) do or do not match a filter, or those of a manifest',
  () => import('./explain.js'),
).option('--json', 'print one JSON object for each message');

messageCommand(
  'match <filter> [files...]',
  'print the JSON Lines that match a filter, or those of a manifest, like grep',
  () => import('./match.js'),
)
  .option('-c, --count', 'print only how many match')
  .option('-v, --invert-match', 'choose the messages that do not match')
  .option('-q, --quiet', 'print no messages, and exit with 0 at the first match');

function analysisCommand(subject: Command, kinds: string): Command {
  return subject
    .option('--json', 'print JSON')
    .addOption(formatOption())
    .option(
      '--fail-on <kinds>',
      `exit with 1 at any of these, joined by commas: ${kinds}`,
      collect,
    );
}

analysisCommand(
  command(
    'review <file>',
    'find gaps, overlaps and dead rules in a manifest, a routes file, or a file that deploys rules to AWS or Azure',
    () => import('./review.js'),
  ),
  'never, shadowed, gap, always, duplicate, covered, overlap, unknown',
)
  .option('--catch-all', 'print a filter for the messages that no rule takes')
  .addOption(paramOption());

analysisCommand(
  filterCommand(
    'diff <old> <new>',
    'say which messages an edit of a filter, or of a file of rules, gains and loses',
    () => import('./diff.js'),
  ),
  'wider, narrower, different, added, removed, unknown',
).option('--all', 'list the rules that are the same, too');

command(
  'test <rules> <cases>',
  'run a list of { name, message, expect } against a file of rules',
  () => import('./test.js'),
)
  .addOption(paramOption())
  .option('--json', 'print JSON')
  .addOption(formatOption());

command(
  'bench <manifest> <messages>',
  "measure a manifest's filters on your messages",
  () => import('./bench.js'),
)
  .option('--json', 'print JSON instead of a table')
  .option('--seconds <seconds>', 'how long each measurement takes', positiveNumber, 0.25);

command('serve', 'run a single-node AMQP 1.0 broker', () => import('./serve.js'))
  .option('--port <number>', '5672 by default, or 5671 with TLS; 0 picks a free one', portNumber)
  .option(
    '--host <address>',
    '127.0.0.1 by default; others need TLS, FILTC_USERNAME and FILTC_PASSWORD',
  )
  .option('--data <folder>', 'where to keep messages; ./filtc-data by default')
  .option('--memory', 'keep them in memory, and lose them when the broker stops')
  .option('--tls-cert <file>', 'a certificate, in PEM')
  .option('--tls-key <file>', 'its private key')
  .option('--behind-tls-proxy', 'allow --host without TLS, as something in front ends it')
  .option(
    '--on-failure <queue=copy|move>',
    'send what a filter fails on to QUEUE.failed; repeatable',
    collect,
  )
  .option('--plain-queue <queue>', 'refuse filters on this queue; repeatable', collect)
  .option('--max-message-bytes <bytes>', '16 MiB by default', byteCount)
  .option('--max-store-bytes <bytes>', '16 GiB by default, or 1 GiB with --memory', byteCount)
  .option('--idle-timeout <seconds>', 'drop a silent client; 60 by default, 0 for never', seconds)
  .option(
    '--max-deliveries <count>',
    'move a message whose delivery fails so often to QUEUE.dead',
    count,
  )
  .option(
    '--admin-port <number>',
    'serve health, metrics and queues on 127.0.0.1; 0 picks one',
    portNumber,
  );

adminCommand(
  'stuck <queue>',
  "say why a running broker's oldest messages are still in a queue",
  () => import('./stuck.js'),
).option('--limit <count>', 'how many messages; 10 by default, and 100 at most', count);

adminCommand(
  'purge <queue> <filter>',
  "remove the waiting messages that match a filter from a running broker's queue",
  () => import('./purge.js'),
)
  .option('-d, --dialect <name>', DIALECT_HELP)
  .option('--dry-run', 'only count them')
  .option('--force', 'purge even by a filter that has a warning');

command(
  'route <routes>',
  "forward a queue's messages by their content, on your own broker",
  () => import('./route.js'),
).option('--admin-port <number>', 'serve health and metrics on 127.0.0.1; 0 picks one', portNumber);

command(
  'playground',
  'try filters in your browser, on a page that is served on 127.0.0.1',
  () => import('./playground.js'),
).option('--port <number>', '5670 by default, if it is free; 0 picks a free one', portNumber);

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(describeError(error));
  process.exit(error.code === 'EPIPE' ? EXIT.success : EXIT.trouble);
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(describeError(error));
  process.exitCode = EXIT.trouble;
}
