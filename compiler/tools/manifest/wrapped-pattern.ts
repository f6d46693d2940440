/** A pattern, a policy or criteria, bare or inside what AWS wraps them in. */
import type { FilterDefinition } from '../../front/structured/definition.js';
import { membersOf, parseInOrder } from '../../front/structured/ordered-json.js';
import { isJsonObject, type JsonObject } from '../../tree/json-values.js';
import type { Path } from '../../tree/span.js';

export interface Unwrapped {
  readonly definition: FilterDefinition & object;
  /** From a path in the definition to that in what was given. */
  readonly pathOf: (path: Path) => Path;
}

export function patternInText(text: string, target: string | undefined): Unwrapped {
  let data: unknown;
  try {
    data = parseInOrder(text);
  } catch {
    // The compiler says what is wrong with it.
    data = text;
  }
  // A template may have the pattern as a string of JSON.
  return unwrapped(data, 'This', target, typeof data === 'string' ? data : text);
}

/** Throws if it is a whole template, or a rule without a pattern. `name` starts the message. */
export function unwrapped(
  data: unknown,
  name: string,
  target: string | undefined,
  asGiven = data,
): Unwrapped {
  const top = recordOf(data);
  for (const outer of [
    [],
    ['Properties'],
    ['Attributes'],
    ['SourceParameters'],
    ['Properties', 'SourceParameters'],
  ]) {
    const found = filterIn(
      recordOf(outer.reduce<unknown>((holder, key) => recordOf(holder)[key], data)),
      outer,
    );
    if (found) return found;
  }
  if ([top, recordOf(top.Properties)].some((rule) => typeof rule.ScheduleExpression === 'string'))
    throw new Error(`${name} is a rule with a schedule, and has no EventPattern.`);
  const stranger = wrapperIn(top);
  if (stranger)
    throw new Error(
      `${name} is no pattern, as it has \`${stranger}\`. For a template, leave --pattern out.`,
    );
  const isFilter = typeof top.Pattern === 'string' && Object.keys(top).length === 1;
  const [pattern, outer] = (isFilter ? [top.Pattern, ['Pattern']] : [asGiven, []]) as [
    object,
    Path,
  ];
  if (target === 'lambda')
    return {
      definition: { FilterCriteria: { Filters: [{ Pattern: pattern }] } },
      pathOf: (path) => [...outer, ...path.slice(4)],
    };
  const definition = target === 'sns' ? { FilterPolicy: pattern } : { eventBridge: pattern };
  return { definition, pathOf: (path) => [...outer, ...path.slice(1)] };
}

function filterIn(rule: JsonObject, outer: Path): Unwrapped | undefined {
  const at = (definition: object, ...keys: string[]): Unwrapped => ({
    definition: definition,
    pathOf: (path) => [...outer, ...keys, ...path.slice(1)],
  });
  const { FilterPolicy, FilterPolicyScope, FilterCriteria, Filters } = rule;
  if (FilterPolicy !== undefined) return at({ FilterPolicy, FilterPolicyScope }, 'FilterPolicy');
  if (FilterCriteria !== undefined) return at({ FilterCriteria }, 'FilterCriteria');
  if (hasItemWith(Filters, 'Pattern')) return at({ FilterCriteria: { Filters } });
  const key = keyOfPattern(rule);
  return key === undefined ? undefined : at({ eventBridge: rule[key] }, key);
}

/** Where CloudFormation and `aws events describe-rule`, SAM, and a structured filter keep a pattern. */
function keyOfPattern(rule: JsonObject): string | undefined {
  if (rule.EventPattern !== undefined) return 'EventPattern';
  // Beside another key of a pattern, these are only fields.
  const [key, ...others] = Object.keys(rule).filter((each) => typeof rule[each] === 'object');
  const isWrapper = (key === 'Pattern' || key === 'eventBridge') && isJsonObject(rule[key]);
  return isWrapper && others.length === 0 ? key : undefined;
}

/** A key under which one of AWS's files keeps many filters. */
function wrapperIn(top: JsonObject): string | undefined {
  if (hasItemWith(top.Rules, 'Name')) return 'Rules';
  if (hasItemWith(top.EventSourceMappings, 'UUID')) return 'EventSourceMappings';
  if (hasItemWith(Object.values(recordOf(top.Resources)), 'Type')) return 'Resources';
  if (hasItemWith(Object.values(recordOf(top.Resources)), 'Properties')) return 'Resources';
  return typeof top.Type === 'string' && 'Properties' in top ? 'Properties' : undefined;
}

function hasItemWith(list: unknown, key: string): boolean {
  return Array.isArray(list) && list.some((each) => key in recordOf(each));
}

function recordOf(data: unknown): JsonObject {
  return isJsonObject(data) ? Object.fromEntries(membersOf(data)) : {};
}
