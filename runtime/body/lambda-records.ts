/** A record of a Lambda event as its filters see it, which is not as the function gets it. */
import { ownEntry } from '../host/host-values.js';
import { decodeUtf8, fromBase64 } from '../values/bytes.js';
import { parseExactly } from '../values/exact-json.js';
import { MALFORMED_MESSAGE, UnreadableText } from '../values/values.js';
import { spendOnLength } from '../values/work.js';
import { isUtf8 } from '../wire/text.js';

/** Kinesis and Amazon MQ have the first, and Kafka the others. */
export const BASE64_FIELDS = ['data', 'value', 'key'];

/** Where a whole event has its records. */
export const BATCH_KEYS = ['Records', 'records', 'messages', 'rmqMessagesByQueue'];

type Decodings = Record<string, readonly [base64: string, payload: unknown] | undefined>;

/** Each clause and each rule asks again. */
const DECODED = /* @__PURE__ */ new WeakMap<object, Decodings>();

/** What a Kinesis record has under `kinesis` lies at its top. */
export function lambdaEntry(record: unknown, name: string): unknown {
  const own = ownEntry(record, name);
  const raw = own === undefined ? ownEntry(ownEntry(record, 'kinesis'), name) : own;
  if (raw === undefined)
    return BATCH_KEYS.some((key) => ownEntry(record, key)) ? MALFORMED_MESSAGE : undefined;
  if (typeof raw !== 'string' || !BASE64_FIELDS.includes(name)) return raw;
  let decodings = DECODED.get(record as object);
  if (decodings === undefined) DECODED.set(record as object, (decodings = {}));
  if (decodings[name]?.[0] !== raw) decodings[name] = [raw, payloadInBase64(raw)];
  return decodings[name][1];
}

/** A JSON object, or else text, or else bytes. */
function payloadInBase64(base64: string): unknown {
  spendOnLength(base64.length, 20);
  let bytes: Uint8Array;
  try {
    bytes = fromBase64(base64);
  } catch {
    return new UnreadableText(base64, 'binary');
  }
  if (!isUtf8(bytes, 0, bytes.length)) return bytes;
  const text = decodeUtf8(bytes);
  try {
    return /^\uFEFF?[ \t\r\n]*\{/.test(text) ? parseExactly(text.trimStart()) : text;
  } catch {
    return text;
  }
}
