/** Computes CloudFormation's functions, as far as the template and the command line decide them. */
import { isMap, isScalar, type Node } from 'yaml';
import { quote } from '../../diagnostics/quote.js';
import { writeInOrder } from '../../front/structured/ordered-json.js';
import type { ConfigFile } from './config-file.js';
import { asText, DeployedValues, NO_VALUE, nodeAt, pairsOf, Undecided } from './deployed-values.js';

export class TemplateValues extends DeployedValues {
  private readonly sections = new Map<string, ReadonlyMap<string, Node | undefined>>();

  constructor(
    file: ConfigFile,
    params: ReadonlyMap<string, string>,
    private readonly template: Node | undefined,
  ) {
    super(file, params);
  }

  override typeOf(resource: string): string | undefined {
    return this.textOf(nodeAt(this.file, this.inSection('Resources', resource), 'Type'));
  }

  override nameOf(resource: string): string | undefined {
    try {
      return this.textOf(
        nodeAt(this.file, this.inSection('Resources', resource), 'Properties', 'Name'),
      );
    } catch (error) {
      if (error instanceof Undecided) return undefined;
      throw error;
    }
  }

  protected override declared(): string[] {
    return pairsOf(this.file, nodeAt(this.file, this.template, 'Parameters')).map(([name]) => name);
  }

  override holds(condition: string): boolean {
    const node = this.inSection('Conditions', condition);
    return node ? this.known(this.of(node)) === 'true' : super.holds(condition);
  }

  protected override computed(node: Node): unknown {
    if (node.tag?.match(/^![A-Z]/)) return this.call(node.tag.slice(1), node, true);
    const [[key, argument] = [''], ...others] = isMap(node) ? pairsOf(this.file, node) : [];
    const isCall =
      key === 'Ref' || key.startsWith('Fn::') || (key === 'Condition' && isScalar(argument));
    return isCall && argument && others.length === 0
      ? this.call(key.replace('Fn::', ''), argument, false)
      : this.plain(node);
  }

  /** `isTagged` if the node's own tag names the function. */
  private call(name: string, node: Node, isTagged: boolean): unknown {
    const whole = (): unknown => (isTagged ? this.plain(node) : this.of(node));
    const args = this.file.items(node) ?? [];
    const arg = (at: number): unknown => this.of(args[at]);
    switch (name) {
      case 'Ref':
        return this.reference(asText(whole()));
      case 'GetAtt':
        return this.unknown([whole()].flat().map(asText).join('.'));
      case 'ImportValue':
        return this.unknown(asText(whole()).replace(/[${}]/g, ''));
      case 'Sub':
        return this.substituted(asText(args.length > 0 ? arg(0) : whole()), args[1]);
      case 'Join':
        return listOf(arg(1))
          .map(asText)
          .join(asText(arg(0)));
      case 'Split':
        return this.known(arg(1)).split(this.known(arg(0)));
      case 'Select':
        return listOf(arg(1))[Number(this.known(arg(0)))] ?? null;
      case 'FindInMap':
        return this.mapped(
          [0, 1, 2].map((at) => asText(arg(at))),
          nodeAt(this.file, args[3], 'DefaultValue'),
        );
      case 'ToJsonString':
        return writeInOrder(whole());
      case 'If':
        return arg(this.holds(asText(arg(0))) ? 1 : 2);
      case 'Condition':
        return this.holds(asText(whole()));
      case 'Equals':
        return asText(arg(0)) === asText(arg(1)) || this.known(arg(0)) === this.known(arg(1));
      case 'Not':
        return this.known(arg(0)) !== 'true';
      case 'And':
      case 'Or':
        return args[name === 'And' ? 'every' : 'some'](
          (each) => this.known(this.of(each)) === 'true',
        );
      default:
        throw new Undecided(`filtc does not compute ${quote(`Fn::${name}`)}`);
    }
  }

  private reference(name: string): unknown {
    if (name === 'AWS::NoValue') return NO_VALUE;
    const declared = this.inSection('Parameters', name);
    const type = this.textOf(nodeAt(this.file, declared, 'Type')) ?? '';
    const fallback = nodeAt(this.file, declared, 'Default');
    // The default of an SSM parameter says where its value is kept.
    const hasDefault = isScalar(fallback) && !type.startsWith('AWS::SSM::Parameter::Value');
    const text =
      this.given(name) ?? (hasDefault ? fallback.source : undefined) ?? this.unknown(name);
    return /List/.test(type)
      ? this.known(text)
          .split(',')
          .map((item) => item.trim())
      : text;
  }

  private substituted(text: string, variables: Node | undefined): string {
    return text.replace(/\$\{(!?)([^${}]*)\}/g, (_, isLiteral: string, written: string) => {
      const name = written.trim();
      if (isLiteral) return `\${${written}}`;
      const own = nodeAt(this.file, variables, name);
      return asText(own ? this.of(own) : this.reference(name));
    });
  }

  private mapped([map = '', ...keys]: readonly string[], fallback: Node | undefined): unknown {
    const found = nodeAt(
      this.file,
      this.inSection('Mappings', this.known(map)),
      ...keys.map((key) => this.known(key)),
    );
    if ((found ?? fallback) === undefined)
      throw new Undecided(`the mapping ${quote(map)} has no ${quote(keys.join('.'))}`);
    return this.of(found ?? fallback);
  }

  private inSection(section: string, name: string): Node | undefined {
    if (!this.sections.has(section))
      this.sections.set(
        section,
        new Map(pairsOf(this.file, nodeAt(this.file, this.template, section))),
      );
    return this.sections.get(section)?.get(name);
  }
}

function listOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw new Undecided('it has no list where one is needed');
}
