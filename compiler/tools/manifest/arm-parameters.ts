/** What a deployment gives an ARM template: its parameters files, and `-p NAME=VALUE`, which wins. */
import { isMap, type Node } from 'yaml';
import { suggestion } from '../../diagnostics/nearest.js';
import { printable, quote } from '../../diagnostics/quote.js';
import { NeedsValue } from './arm-syntax.js';
import { dataIn, member, textIn } from './azure-nodes.js';
import type { ConfigFile } from './config-file.js';
import { standIn } from './deployed-values.js';

/** Only a deployment can read it. */
const IN_KEY_VAULT = Symbol('in a key vault');

interface Given {
  readonly name: string;
  readonly value: unknown;
  /** Where a file gives it. */
  readonly place?: { readonly file: ConfigFile; readonly key: Node };
}

const isStructure = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** The types whose values are written as JSON on a command line. */
const JSON_TYPES = new Map<string, (value: unknown) => boolean>([
  ['int', (value) => Number.isInteger(value) || typeof value === 'bigint'],
  ['bool', (value) => typeof value === 'boolean'],
  ['array', Array.isArray],
  ['object', isStructure],
  ['secureobject', isStructure],
]);

export function isParametersFile(root: Node): boolean {
  return /deploymentParameters\.json/i.test(textIn(root, '$schema') ?? '');
}

export class ArmParameters {
  /** By the name in lower case. */
  private readonly entries = new Map<string, Given>();
  private readonly asked = new Set<string>();
  /** The names of the stand-ins that have been handed out. */
  private readonly unknowns = new Set<string>();

  /** Throws a ConfigError at a fault in a parameters file. */
  constructor(private readonly template: ConfigFile) {
    const bindings = Array.from(template.params, ([name, value]) => ({ name, value }));
    for (const given of [...template.openParameters().flatMap(entriesOf), ...bindings])
      this.entries.set(given.name.toLowerCase(), given);
  }

  /** Undefined if none is given. */
  given(name: string, declaration: Node): unknown {
    this.asked.add(name.toLowerCase());
    const value = this.entries.get(name.toLowerCase())?.value ?? undefined;
    if (value === IN_KEY_VAULT) return this.unknown(name, declaration);
    const type = typeOf(declaration);
    const fits = JSON_TYPES.get(type);
    if (value === undefined || fits === undefined) return value;
    const meant = typeof value === 'string' ? fromText(value, type) : value;
    if (fits(meant)) return meant;
    throw new Error(`The parameter ${quote(name)} is of the type ${type}, and its value is not.`);
  }

  /** The stand-in for one without a value. Throws NeedsValue if it is no text. */
  unknown(name: string, declaration: Node): string {
    if (!/^((secure)?string|int|bool)$/.test(typeOf(declaration))) throw new NeedsValue(name);
    this.unknowns.add(name);
    return standIn(name);
  }

  unknownsIn(text: string): string[] {
    return [...this.unknowns].filter((name) => text.includes(standIn(name)));
  }

  withBareNames(text: string): string {
    return this.unknownsIn(text).reduce((rest, name) => rest.split(standIn(name)).join(name), text);
  }

  /** A misspelt name would leave the default in force. It is no error, as `diff` gives both its files the same. */
  warnOfStrangers(): void {
    const { template } = this;
    const declared = member(template.root, 'parameters');
    const names = isMap(declared?.value) ? declared.value.items.map(({ key }) => String(key)) : [];
    const known = new Set([...names.map((name) => name.toLowerCase()), ...this.asked]);
    for (const [key, { name, place }] of this.entries) {
      if (known.has(key)) continue;
      const message = `${printable(template.path)} has no parameter ${quote(name)}.`;
      const hint = suggestion(name, names, 'ARM refuses a deployment that gives it.');
      const file = place?.file ?? template;
      file.warn(place?.key ?? declared?.key ?? (template.root as Node), message, hint);
      if (place) template.findings.push(...file.findings.splice(0));
    }
  }
}

function typeOf(declaration: Node): string {
  return textIn(declaration, 'type')?.toLowerCase() ?? '';
}

function fromText(text: string, type: string): unknown {
  try {
    return JSON.parse(type === 'bool' ? text.toLowerCase() : text);
  } catch {
    return undefined;
  }
}

/** As `az` does, it also takes the entries without `parameters` around them. A value is never an expression. */
function entriesOf(file: ConfigFile): Given[] {
  const { root } = file;
  const form = 'Write { "parameters": { "name": { "value": … } } }.';
  if (!isMap(root) || member(root, 'resources')) {
    file.error(root, "This is not ARM's parameters file.", form);
    file.throwErrors();
  }
  // This reports a key that is given twice.
  file.dataOf(root);
  file.throwErrors();
  const list = member(root, 'parameters')?.value ?? root;
  const seen = new Set<string>();
  const entries = file.entries(list).flatMap(({ name, key, value: entry }): Given[] => {
    if (list === root && /^(\$schema|contentVersion|parameters)$/i.test(name)) return [];
    if (seen.size === seen.add(name.toLowerCase()).size)
      file.error(key, `${quote(name)} is given twice.`, 'Names ignore case. Remove one.');
    const place = { file, key };
    if (member(entry, 'reference')) return [{ name, value: IN_KEY_VAULT, place }];
    if (!isMap(entry) || !entry.items.some((item) => /^value$/i.test(String(item.key))))
      file.error(key, `${quote(name)} has no \`value\` or \`reference\`.`, form);
    return [{ name, value: dataIn(member(entry, 'value')?.value, (text) => text), place }];
  });
  file.throwErrors();
  return entries;
}
