/** Walks Azure's JSON files, whose keys ignore case. */
import { isMap, isScalar, isSeq, type Node } from 'yaml';
import { quote } from '../../diagnostics/quote.js';
import type { ConfigEntry, ConfigFile } from './config-file.js';
import type { PlacedDefinition } from './filter-settings.js';

/** A rule, with the names of its topic, its subscription and itself. */
export interface FoundRule extends Omit<PlacedDefinition, 'name'> {
  readonly names: readonly string[];
  readonly unknowns?: readonly string[];
  /** Why it cannot be read before deployment, as a clause. Its source then means nothing. */
  readonly undecided?: string;
  /** Whether it stands for all the passes of a loop, so that not even its names are known. */
  readonly isLoop?: boolean;
}

/** Undefined if it is missing or null. */
export function member(
  map: Node | undefined,
  name: string,
): (ConfigEntry & { value: Node }) | undefined {
  const wanted = name.toLowerCase();
  const pair = isMap(map)
    ? map.items.findLast(({ key }) => isScalar(key) && key.source?.toLowerCase() === wanted)
    : undefined;
  if (!isScalar(pair?.key) || !pair.value || (isScalar(pair.value) && pair.value.value === null))
    return undefined;
  return { name: pair.key.source ?? name, key: pair.key, value: pair.value as Node };
}

export function textIn(map: Node | undefined, name: string): string | undefined {
  const value = member(map, name)?.value;
  return isScalar(value) ? value.source : undefined;
}

/** `ofText` reads each string, keys included. */
export function dataIn(node: unknown, ofText: (text: string, at: Node) => unknown): unknown {
  if (isSeq(node)) return node.items.map((item) => dataIn(item, ofText));
  if (isMap(node))
    return Object.fromEntries(
      node.items.map(({ key, value }) => [dataIn(key, ofText), dataIn(value, ofText)]),
    );
  if (!isScalar(node)) return null;
  const { value } = node;
  if (typeof value === 'string') return ofText(value, node);
  return typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** The objects in a list. Anything else is reported. */
export function objectsIn(file: ConfigFile, list: Node | undefined, name: string): Node[] {
  if (list === undefined) return [];
  const items = isSeq(list) ? (list.items as Node[]) : undefined;
  const misfit = items ? items.find((item) => !isMap(item)) : list;
  if (misfit)
    file.error(misfit, `${quote(name)} must be a list of objects.`, 'Write [ { … }, … ].');
  return items?.filter((item) => isMap(item)) ?? [];
}
