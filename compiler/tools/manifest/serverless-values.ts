/** Computes the Serverless Framework's variables, beside CloudFormation's functions. */
import { isScalar, type Node } from 'yaml';
import { quote } from '../../diagnostics/quote.js';
import { TemplateValues } from './cloudformation-values.js';
import { asText, nodeAt, Undecided } from './deployed-values.js';

/** One with none inside it. CloudFormation's own, such as `${AWS::Region}`, have no single colon. */
const INNERMOST = /\$\{\s*([a-z]+(?:\([^)]*\))?:(?!:)[^${}]*|file\([^${}]*)\}/g;

/** Stands around the name of an unknown value until the variables around it are computed. */
const [OPEN, CLOSE] = ['\u0001', '\u0002'];

export class ServerlessValues extends TemplateValues {
  protected override computed(node: Node): unknown {
    return !node.tag?.startsWith('!') && isScalar(node) ? this.plain(node) : super.computed(node);
  }

  protected override plain(node: Node): unknown {
    if (!isScalar(node) || typeof node.value !== 'string') return super.plain(node);
    let text = node.value;
    for (let found; (found = text.match(INNERMOST)?.[0]);) {
      const value = this.variable(found.slice(2, -1).trim());
      if (found === text) return value;
      const hidden = asText(value).replace(/\$\{([^${}]*)\}/g, `${OPEN}$1${CLOSE}`);
      text = text.replace(found, () => hidden);
    }
    return text.replaceAll(OPEN, '${').replaceAll(CLOSE, '}');
  }

  /** The first of its choices that has a value. An option or a variable of the environment is not set unless it is given. */
  private variable(choices: string): unknown {
    if (choices.includes(OPEN)) throw new Undecided('it has a variable whose name is not known');
    const all = choices.split(/,(?=(?:[^'"]*['"][^'"]*['"])*[^'"]*$)/).map((each) => each.trim());
    for (const choice of all) {
      const literal = /^(['"])(.*)\1$/.exec(choice)?.[2];
      const path = /^self:(.*)/.exec(choice)?.[1]?.split('.');
      const own = path && nodeAt(this.file, this.file.root, ...path);
      const value = literal ?? this.given(choice) ?? (own && this.of(own));
      if (value !== undefined) return value;
      if (choice === 'sls:stage') return this.variable("opt:stage, self:provider.stage, 'dev'");
      if (choice.startsWith('file(')) throw new Undecided(`filtc does not read ${quote(choice)}`);
      if (!/^(self|opt|env|param):/.test(choice)) return this.unknown(choice);
    }
    return this.unknown(all[0] ?? '');
  }
}
