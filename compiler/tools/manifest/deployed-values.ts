/** A value in a file that deploys rules. One that is known only after deployment stands as `${Name}`, and equals itself. */
import { isMap, isScalar, isSeq, type Node } from 'yaml';
import { suggestion } from '../../diagnostics/nearest.js';
import { quote } from '../../diagnostics/quote.js';
import { objectOf } from '../../front/structured/ordered-json.js';
import type { ConfigFile } from './config-file.js';

/** Thrown where not even the kind of a value is known. The message is the rest of a sentence. */
export class Undecided extends Error {}

/** It leaves its key, or its place in a list, out. */
export const NO_VALUE = Symbol('no value');

/** Aliases and variables can multiply beyond reason. */
const [MOST_PARTS, MOST_LEVELS] = [200_000, 200];

export abstract class DeployedValues {
  /** The names of the unknown values that have been handed out. */
  private readonly unknowns = new Set<string>();
  private readonly asked = new Set<string>();
  private parts = 0;
  private level = 0;

  constructor(
    protected readonly file: ConfigFile,
    private readonly params: ReadonlyMap<string, string>,
  ) {}

  /** Throws Undecided. */
  of(node: Node | undefined): unknown {
    if (++this.parts > MOST_PARTS || this.level > MOST_LEVELS)
      throw new Undecided('it refers to itself, or is too large');
    this.level++;
    try {
      return node === undefined ? null : this.computed(node);
    } finally {
      this.level--;
    }
  }

  /** Undefined if there is no node. */
  textOf(node: Node | undefined): string | undefined {
    const value = node && this.of(node);
    return value === undefined || value === NO_VALUE ? undefined : asText(value);
  }

  /** The unknown values in a text. */
  unknownsIn(text: string): string[] {
    const names = Array.from(text.matchAll(/\$\{([^${}]*)\}/g), ([, name = '']) => name);
    return [...new Set(names)].filter((name) => this.unknowns.has(name));
  }

  /** Whether a resource with this condition is deployed. Throws Undecided. */
  holds(condition: string): boolean {
    throw new Undecided(`there is no condition ${quote(condition)}`);
  }

  /** The type of one of the file's resources. */
  typeOf?(resource: string): string | undefined;

  /** The name that the file gives to one of its resources, if it decides it. */
  nameOf?(resource: string): string | undefined;

  /** For the names on the command line that have done nothing. Call it after computing the rules. */
  warnOfStrangers(): void {
    const { file } = this;
    const known = new Set([...this.asked, ...this.declared()]);
    for (const name of this.params.keys()) {
      if (known.has(name)) continue;
      file.warn(
        file.root as Node,
        `No rule needs a value for ${quote(name)}.`,
        suggestion(name, known, 'Leave it out.'),
      );
    }
  }

  protected declared(): string[] {
    return [];
  }

  protected abstract computed(node: Node): unknown;

  protected plain(node: Node): unknown {
    const isThere = (value: unknown): boolean => value !== NO_VALUE;
    if (isSeq(node))
      return this.file
        .items(node)
        ?.map((item) => this.of(item))
        .filter(isThere);
    if (isScalar(node)) return node.value;
    const entries = pairsOf(this.file, node).map(([key, value]): [string, unknown] => [
      key,
      this.of(value),
    ]);
    return objectOf(entries.filter(([, value]) => isThere(value)));
  }

  /** What the command line gives for a name. */
  protected given(name: string): string | undefined {
    this.asked.add(name);
    return this.params.get(name);
  }

  protected unknown(name: string): string {
    return this.given(name) ?? (this.unknowns.add(name), standIn(name));
  }

  /** For a text that something is decided by. */
  protected known(value: unknown): string {
    const text = asText(value);
    const [name] = this.unknownsIn(text);
    if (name !== undefined) throw new Undecided(`it depends on ${quote(name)}`);
    return text;
  }
}

export function standIn(name: string): string {
  return `\${${name}}`;
}

export function asText(value: unknown): string {
  if (['string', 'number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
  throw new Undecided('it has no text where one is needed');
}

/** A map's entries, after those that it merges with `<<`. A key may come twice. */
export function pairsOf(file: ConfigFile, map: Node | undefined): [string, Node | undefined][] {
  if (!isMap(map)) return [];
  const all = map.items.map(({ key, value }): [string, Node | undefined] => [
    isScalar(key) ? (key.source ?? '') : '',
    file.resolve(value),
  ]);
  const merged = all.flatMap(([key, value]) =>
    key === '<<' ? (file.items(value) ?? [value]).flatMap((each) => pairsOf(file, each)) : [],
  );
  const own = all.filter(([key]) => key !== '<<');
  const keys = new Set(own.map(([key]) => key));
  return [...merged.filter(([key]) => keys.size < keys.add(key).size), ...own];
}

/** The node that the keys lead to. */
export function nodeAt(
  file: ConfigFile,
  start: Node | undefined,
  ...keys: string[]
): Node | undefined {
  return keys.reduce(
    (map, key) => pairsOf(file, map).findLast(([name]) => name === key)?.[1],
    start,
  );
}
