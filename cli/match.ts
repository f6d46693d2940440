import { EXIT } from './exit.js';
import { compileForJson, type FilterFlags } from './filter-flags.js';
import { MessageSource } from './messages/message-source.js';
import { write } from './output.js';

interface Flags extends FilterFlags {
  readonly count?: boolean;
}

export async function run(text: string, file: string | undefined, flags: Flags): Promise<number> {
  const { filter, expectation } = compileForJson(text, flags);
  const source = MessageSource.open(file, expectation);
  let count = 0;
  for await (const batch of source.batches()) {
    const matches = batch.filter(({ message }) => filter.test(message));
    count += matches.length;
    if (!flags.count) await write(matches.map((match) => `${match.text}\n`).join(''));
  }
  if (flags.count) await write(`${count}\n`);
  if (source.hadBadRecords) return EXIT.trouble;
  return count > 0 ? EXIT.success : EXIT.no;
}
