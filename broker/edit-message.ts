/** Changes one section of an encoded message, and leaves every other byte as it is. */
import rhea from 'rhea';
import { SECTION_CODES } from '../compiler/tree/sections.js';
import { sectionCode, sizeAt, sizeWidth, skipValue, valueAt } from '../runtime/index.js';
import { encodeValue } from './links/amqp-values.js';

const NULL = Uint8Array.of(0x40);
const DELIVERY_COUNT = 4;

/** Where a section lies, or would lie, and the encoded items of its list or map. */
interface Located {
  readonly start: number;
  readonly end: number;
  readonly items: Uint8Array[];
}

/** A message that is malformed there stays as it is. */
export function withRedelivery(bytes: Uint8Array): Uint8Array {
  const header = locate(bytes, SECTION_CODES.header);
  if (header === undefined) return bytes;
  const { items } = header;
  while (items.length <= DELIVERY_COUNT) items.push(NULL);
  const count = valueAt(items[DELIVERY_COUNT] as Uint8Array, 0);
  items[DELIVERY_COUNT] = encodeValue(
    rhea.types.wrap_uint(
      Math.min((typeof count === 'number' && count > 0 ? Math.floor(count) : 0) + 1, 0xffffffff),
    ),
  );
  return replaced(bytes, header, SECTION_CODES.header, 0xd0, items);
}

/** A message that is malformed there becomes the body of a new one. */
export function withAnnotations(
  bytes: Uint8Array,
  annotations: Readonly<Record<string, string>>,
): Uint8Array {
  const section = locate(bytes, SECTION_CODES.message_annotations);
  if (section === undefined || section.items.length % 2 !== 0) {
    const body: unknown = rhea.message.data_section(Buffer.from(bytes));
    return rhea.message.encode({ message_annotations: annotations, body });
  }
  const kept = section.items.filter((_, index, items) => {
    const key = valueAt(items[index - (index % 2)] as Uint8Array, 0);
    return typeof key !== 'string' || !Object.hasOwn(annotations, key);
  });
  const added = Object.entries(annotations).flatMap(([key, text]) => [
    rhea.types.wrap_symbol(key),
    rhea.types.wrap_string(text),
  ]);
  return replaced(bytes, section, SECTION_CODES.message_annotations, 0xd1, [
    ...kept,
    ...added.map(encodeValue),
  ]);
}

function locate(bytes: Uint8Array, wanted: number): Located | undefined {
  let start = 0;
  while (start < bytes.length) {
    const value = bytes[start] === 0 ? skipValue(bytes, start + 1, bytes.length) : -1;
    const code = value < 0 ? -1 : sectionCode(bytes, start + 1);
    if (code > wanted) break;
    const end = code < 0 ? -1 : skipValue(bytes, value, bytes.length);
    if (end < 0) return undefined;
    if (code === wanted) {
      const items = itemsOf(bytes, value, end);
      return items && { start, end, items };
    }
    start = end;
  }
  return { start, end: start, items: [] };
}

function itemsOf(bytes: Uint8Array, value: number, end: number): Uint8Array[] | undefined {
  const code = bytes[value] as number;
  if (code === 0x40 || code === 0x45) return [];
  if ((code & 0xee) !== 0xc0) return undefined;
  const items: Uint8Array[] = [];
  for (let at = value + 1 + 2 * sizeWidth(code); at < end;) {
    const next = skipValue(bytes, at, end);
    if (next < 0) return undefined;
    items.push(bytes.subarray(at, (at = next)));
  }
  return items.length === sizeAt(bytes, value + 1 + sizeWidth(code), code) ? items : undefined;
}

function replaced(
  bytes: Uint8Array,
  { start, end }: Located,
  section: number,
  code: number,
  items: readonly Uint8Array[],
): Buffer {
  const head = Buffer.from([0x00, 0x53, section, code, 0, 0, 0, 0, 0, 0, 0, 0]);
  head.writeUInt32BE(
    items.reduce((size, item) => size + item.length, 4),
    4,
  );
  head.writeUInt32BE(items.length, 8);
  return Buffer.concat([bytes.subarray(0, start), head, ...items, bytes.subarray(end)]);
}
