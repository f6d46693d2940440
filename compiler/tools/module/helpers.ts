/** Takes from the runtime's declarations those that a module uses, and no others. */

export interface Declaration {
  readonly text: string;
  /** One of a lower rank must stand before one of a higher. */
  readonly rank: number;
  readonly needs: readonly string[];
}

export type Library = ReadonlyMap<string, Declaration>;

/** The declarations of these names, with all that they refer to in turn. */
export function helpersFor(names: readonly string[], library: Library): string[] {
  const seen = new Set<string>();
  const used: Declaration[] = [];
  const use = (name: string): void => {
    const declaration = library.get(name);
    if (declaration === undefined || seen.has(name)) return;
    seen.add(name);
    declaration.needs.forEach(use);
    used.push(declaration);
  };
  names.forEach(use);
  return used.sort((a, b) => a.rank - b.rank).map(({ text }) => text);
}
