/** Defines the Service Bus rules that a file has, and leaves out those that only a deployment decides. */
import { doubtAboutSql } from '../../analysis/review/unknown-values.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { quote } from '../../diagnostics/quote.js';
import type { Scope } from '../../front/check/scope.js';
import type { Target } from '../portability/target.js';
import type { FoundRule } from './azure-nodes.js';
import type { ConfigFile } from './config-file.js';
import { ExportNames } from './export-names.js';
import { defineFilter, type DefinedFilter } from './filter-settings.js';

/** What is found by looking into a string, and so may be the fault of a stand-in. */
const OF_CONTENTS: readonly Diagnostic['code'][] = ['bad-pattern', 'bad-date', 'bad-argument'];

export class AzureRuleReader {
  private readonly names = new ExportNames();
  /** A loop has no topic, as its rules may lie in any. */
  private readonly leftOut: { name: string; topic: string | undefined }[] = [];

  constructor(
    private readonly file: ConfigFile,
    private readonly scope: Scope,
  ) {}

  get undecided(): string[] {
    return this.leftOut.map(({ name }) => name);
  }

  read(rules: readonly FoundRule[], target?: Target): DefinedFilter[] {
    return rules
      .flatMap((rule) => this.defined(rule, target) ?? [])
      .map((filter) => {
        const peers = this.leftOut.filter(({ topic = filter.topic }) => topic === filter.topic);
        return { ...filter, undecidedPeers: peers.map(({ name }) => name) };
      });
  }

  private defined(rule: FoundRule, target?: Target): DefinedFilter | undefined {
    const { file, scope } = this;
    const { names, unknowns = [], undecided } = rule;
    const name = this.names.take(wholeName(names));
    if (undecided !== undefined) return this.leaveOut(name, rule, undecided);
    const [topic, subscription, ruleName] = [names.at(-3), names.at(-2), names.at(-1)];
    const start = file.findings.length;
    const defined = defineFilter(file, { name, topic, subscription, ...rule }, scope, target);
    const [unknown] = unknowns;
    if (unknown === undefined) return defined && { ...defined, ruleName };

    const findings = file.findings.splice(start);
    if (!defined && findings.every(({ code }) => OF_CONTENTS.includes(code)))
      return this.leaveOut(name, rule, `it depends on ${quote(unknown)}`);
    const filter = defined && { ...defined, ruleName, unknowns };
    const isInDoubt = filter !== undefined && doubtAboutSql([filter]) !== undefined;
    file.findings.push(...findings.filter(({ code }) => !isInDoubt || code !== 'never-matches'));
    return filter;
  }

  private leaveOut(name: string, { names, node, isLoop }: FoundRule, reason: string): undefined {
    this.leftOut.push({ name, topic: isLoop ? undefined : names.at(-3) });
    const what = isLoop ? 'The rules of this loop are' : `${quote(name)} is`;
    const hint = 'To check it, give each value that it needs with -p NAME=VALUE, or -p FILE.';
    this.file.warn(node, `${what} left out, as ${reason}.`, hint);
  }
}

function wholeName(names: readonly string[]): string {
  const whole = names.join(' ');
  // One word alone may be reserved.
  return (whole.match(/[A-Za-z\d]+/g) ?? []).length < 2 ? `rule ${whole}` : whole;
}
