export interface RulePlace {
  readonly name: string;
  readonly line: number;
}

/** Without all that cannot be sent to the page. */
export function placeOf({ name, line }: RulePlace): RulePlace {
  return { name, line };
}
