/** The Service Bus rules among the resources of an ARM template. */
import { isMap, isSeq, type Node } from 'yaml';
import { quote } from '../../diagnostics/quote.js';
import { escapedForArm, isBracketed } from '../../front/structured/arm-text.js';

import { textOf } from './arm-functions.js';
import type { ArmParameters } from './arm-parameters.js';
import { NeedsValue, Unresolved } from './arm-syntax.js';
import { unknownsOfRule } from './arm-unknowns.js';
import { ArmValues, attempt } from './arm-values.js';
import { type FoundRule, member, objectsIn, textIn } from './azure-nodes.js';
import type { ConfigFile } from './config-file.js';

const SUBSCRIPTION = 'microsoft.servicebus/namespaces/topics/subscriptions';
const RULE = `${SUBSCRIPTION}/rules`;
const DEPLOYMENT = 'microsoft.resources/deployments';

/** ARM's own limit. */
const MOST_COPIES = 800;

/** A resource's full type, and the parts of its full name. */
interface Identity {
  readonly type: string;
  readonly names: readonly string[];
}

export function rulesOfTemplate(file: ConfigFile, parameters: ArmParameters): FoundRule[] {
  return new TemplateReader(file, parameters, RULE).read();
}

/** Each as a rule that takes everything. */
export function subscriptionsOfTemplate(file: ConfigFile, parameters: ArmParameters): FoundRule[] {
  return new TemplateReader(file, parameters, SUBSCRIPTION).read();
}

class TemplateReader {
  /** A loop meets the same fault on each pass. */
  private readonly reported = new Set<Node>();

  constructor(
    private readonly file: ConfigFile,
    private readonly parameters: ArmParameters,
    private readonly sought: string,
  ) {}

  read(): FoundRule[] {
    const { root } = this.file;
    return root ? this.rulesBelow(root, new ArmValues(root, this.parameters)) : [];
  }

  private rulesBelow(owner: Node, values: ArmValues, parent?: Identity): FoundRule[] {
    const list = member(owner, 'resources')?.value;
    // With languageVersion 2.0, each resource has a symbolic name.
    const resources = isMap(list)
      ? this.file.entries(list).flatMap(({ value }) => value ?? [])
      : objectsIn(this.file, list, 'resources');
    return resources.flatMap((resource) => this.rulesOf(resource, values, parent));
  }

  private rulesOf(resource: Node, outer: ArmValues, parent?: Identity): FoundRule[] {
    const type = typeOf(resource, parent?.type);
    if (!mayHold(resource, type, this.sought)) return [];
    const namesOf = (values: ArmValues): string[] => [
      ...(parent?.names ?? []),
      ...values.nameOf(textIn(resource, 'name') ?? '').split('/'),
    ];
    const ofPass = (values: ArmValues): FoundRule[] => {
      const names = namesOf(values);
      // A resource's condition does not hold for its children. One that is unknown may be true.
      const flag = (name: string): unknown =>
        attempt(() => values.of(member(resource, name)?.value));
      const isDeployed = flag('condition') !== false && flag('existing') !== true;
      if (type === RULE)
        return isDeployed
          ? unlessUndecided({ names, node: resource }, () => this.rule(resource, values, names))
          : [];
      if (type === this.sought)
        return isDeployed ? [{ names: names.slice(-2), node: resource, source: true }] : [];
      if (type === DEPLOYMENT) return isDeployed ? this.rulesOfDeployment(resource, values) : [];
      return this.rulesBelow(resource, values, { type, names });
    };
    return unlessUndecided({ names: namesOf(outer), node: resource, isLoop: true }, () =>
      this.passesOf(resource, outer).flatMap(ofPass),
    );
  }

  private passesOf(resource: Node, values: ArmValues): ArmValues[] {
    const copy = member(resource, 'copy')?.value;
    if (copy === undefined) return [values];
    const count = this.resolved(member(copy, 'count')?.value, values);
    if (count === undefined) return [];
    const [unknown] = typeof count === 'string' ? this.parameters.unknownsIn(count) : [];
    if (unknown !== undefined) throw new NeedsValue(unknown);
    if (typeof count !== 'number' || !Number.isInteger(count) || count < 0 || count > MOST_COPIES) {
      this.error(
        copy,
        `The count of a loop must be a whole number up to ${MOST_COPIES}.`,
        'Correct it.',
      );
      return [];
    }
    const loop = textIn(copy, 'name') ?? '';
    return Array.from({ length: count }, (_, index) => values.inPass({ loop, index }));
  }

  private rule(node: Node, values: ArmValues, names: readonly string[]): FoundRule[] {
    const properties = member(node, 'properties');
    // This reports a key that is given twice.
    if (!this.reported.has(node)) this.file.dataOf(properties?.value);
    this.reported.add(node);
    const body = this.resolved(properties?.value, values);
    if (body === undefined) return [];
    const unknowns = unknownsOfRule(body, this.parameters);
    const written = attempt(() => textOf(values.of(member(node, 'name')?.value)));
    // A stand-in says nothing of a name's length.
    const isKnown = written && this.parameters.unknownsIn(written.replace(/.*\//, '')).length === 0;
    const name = isKnown ? written : null;
    const source = { name, [properties?.name ?? 'properties']: escaped(body) };
    return [{ names: names.slice(-3), node, source, unknowns, isComputed: isBracketed }];
  }

  /** Bicep writes each module as a nested deployment. */
  private rulesOfDeployment(deployment: Node, outer: ArmValues): FoundRule[] {
    const properties = member(deployment, 'properties')?.value;
    const template = member(properties, 'template')?.value;
    if (!isMap(template)) {
      const message =
        'This deployment has its template elsewhere, so any rules in it are not read.';
      this.file.warn(deployment, message, 'Give that template to filtc too.');
      return [];
    }
    const scope = textIn(member(properties, 'expressionEvaluationOptions')?.value, 'scope');
    const isInner = scope
      ? scope.toLowerCase() === 'inner'
      : member(this.file.root, 'languageVersion');
    const given = member(properties, 'parameters')?.value;
    return this.rulesBelow(
      template,
      isInner ? new ArmValues(template, this.parameters, { given, values: outer }) : outer,
    );
  }

  /** Undefined after reporting each expression that is wrong. Throws NeedsValue. */
  private resolved(node: Node | undefined, values: ArmValues): unknown {
    const faults: Node[] = [];
    const value = values.of(node, (text, at) => {
      try {
        return values.ofText(text);
      } catch (error) {
        if (!(error instanceof Unresolved) || error instanceof NeedsValue) throw error;
        const hint = 'Write the value out, or take it from a parameter. For text, start with [[.';
        this.error(at, `${quote(text)} cannot be resolved: ${error.message}.`, hint);
        return faults.push(at);
      }
    });
    return faults.length === 0 ? value : undefined;
  }

  private error(node: Node, message: string, hint: string): void {
    if (!this.reported.has(node)) this.file.error(node, message, hint);
    this.reported.add(node);
  }
}

function unlessUndecided(
  resource: Omit<FoundRule, 'source'>,
  read: () => FoundRule[],
): FoundRule[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof NeedsValue)) throw error;
    const names = resource.names.slice(-3);
    return [{ ...resource, names, source: true, undecided: error.message }];
  }
}

/** A nested resource may give only the last part of its type. */
function typeOf(resource: Node, parent: string | undefined): string {
  const type = textIn(resource, 'type')?.toLowerCase() ?? '';
  return parent !== undefined && !type.includes('.') ? `${parent}/${type}` : type;
}

/** The loops of other resources are not computed, so what is unknown in them is no fault. */
function mayHold(resource: Node, type: string, sought: string): boolean {
  if (type === sought) return true;
  const owner =
    type === DEPLOYMENT
      ? member(member(resource, 'properties')?.value, 'template')?.value
      : resource;
  if (!isMap(owner)) return type === DEPLOYMENT;
  const list = member(owner, 'resources')?.value;
  const children = isMap(list)
    ? list.items.map(({ value }) => value)
    : isSeq(list)
      ? list.items
      : [];
  const parent = type === DEPLOYMENT ? undefined : type;
  return children.some((child) => isMap(child) && mayHold(child, typeOf(child, parent), sought));
}

/** The rule is read as part of a template once more, so what is now text must be marked as text. */
function escaped(value: unknown): unknown {
  if (typeof value === 'string') return escapedForArm(value);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [escapedForArm(key), escaped(entry)]),
  );
}
