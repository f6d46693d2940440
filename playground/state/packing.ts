/** The state as text, for a link or the tab's storage: `v1.`, then JSON, zlib and base64url. */
import { strToU8, zlibSync } from 'fflate';
import { fromBase64, toBase64 } from './base64.js';
import { DIALECTS, LAYOUTS } from './choices.js';
import { inflated } from './inflating.js';
import {
  BLANK,
  LONGEST_TEXT,
  RULE_TABS,
  TABS,
  VIEWS,
  withPlainLineEnds,
  type State,
} from './state.js';

const VERSION = 1;

/** A short link can inflate a thousandfold. JSON's escapes and UTF-8 need room beyond the text itself. */
const MOST_BYTES = 4 * LONGEST_TEXT;

const CHOICES: Partial<Record<keyof State, object>> = {
  dialect: DIALECTS,
  layout: LAYOUTS,
  view: VIEWS,
  tab: TABS,
  ruleTab: RULE_TABS,
  ruleDialect: DIALECTS,
  ruleLayout: LAYOUTS,
  displaced: { ...LAYOUTS, '': '' },
};

/** Its message ends a sentence that starts with what was unpacked, such as "This link". */
export class UnpackError extends Error {}

const DAMAGED = 'is damaged. Part of it may have been cut off or changed when it was copied.';

/** Not with the browser's own compressor, for which a page that is closing cannot wait. */
export function pack(state: State): string {
  const base64 = toBase64(zlibSync(strToU8(JSON.stringify(state))));
  return `v${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** `rest` has all that was packed, with any fields that are none of the state's. */
export async function unpack(packed: string): Promise<{ state: State; rest: object }> {
  const [, version, payload = ''] = /^v([1-9]\d{0,5})\.(.*)$/s.exec(packed) ?? [];
  if (version === undefined) throw new UnpackError(DAMAGED);
  if (Number(version) > VERSION)
    throw new UnpackError(
      `is of version ${version}, and this playground reads up to version ${VERSION}. Open it in a newer one.`,
    );
  try {
    const json = await inflated(fromBase64(payload), 'deflate', MOST_BYTES);
    if (json === undefined) throw new UnpackError(`holds more than ${MOST_BYTES / 1e6} MB.`);
    const data: unknown = JSON.parse(await json.text());
    if (typeof data !== 'object' || data === null || !('filter' in data))
      throw new UnpackError(DAMAGED);
    return { state: stateIn(data), rest: data };
  } catch (error) {
    throw error instanceof UnpackError ? error : new UnpackError(DAMAGED);
  }
}

function stateIn(data: object): State {
  const given: Record<string, unknown> = { ...BLANK, ...data };
  const entries = Object.entries(BLANK).map(([name, blank]): [string, unknown] => {
    const [value, choices] = [given[name], CHOICES[name as keyof State]];
    if (typeof value !== typeof blank) throw new UnpackError(DAMAGED);
    if (choices && !Object.hasOwn(choices, value as string))
      throw new UnpackError(`names a ${name} that this playground does not know.`);
    return [name, typeof value === 'string' ? withPlainLineEnds(value) : value];
  });
  return { ...BLANK, ...Object.fromEntries(entries) };
}
