// Runs the module that `filtc build` made from filters.yaml. Note that filtc itself is not imported.
import { readFileSync } from 'node:fs';
import * as filters from '../generated/example-filters.mjs';

const lines = readFileSync(new URL('messages.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
const messages = lines.map((line) => JSON.parse(line));

for (const [name, filter] of Object.entries(filters)) {
  const ids = messages.filter(filter.test).map((message) => message.message_id);
  console.log(`${name}: ${ids.join(', ')}`);
}
