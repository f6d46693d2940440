/** What any file of rules says, whether it is a manifest, a routes file or one of AWS's or Azure's. */
import { addTo } from '../../../runtime/index.js';
import type { ReviewOptions } from '../../analysis/review/inquiry.js';
import { printable, quote } from '../../diagnostics/quote.js';
import type { Scope } from '../../front/check/scope.js';
import type { CompileOptions } from '../../options.js';
import type { Channel } from './channels.js';
import type { Finding } from './config-file.js';
import type { DefinedFilter } from './filter-settings.js';
import type { VendorModule } from './vendor-module.js';

export interface FileRule extends DefinedFilter {
  /** In a file that deploys rules to several services, each has its own layout. */
  readonly channel?: Channel;
  /** For a subscription or a poller that has no filter in the file, and so takes everything. */
  readonly isImplied?: boolean;
  /** Of a poller: each of its filters, as a rule. */
  readonly parts?: readonly FileRule[];
}

/** Rules that see the same messages. */
export interface RuleGroup {
  readonly topic: string | undefined;
  /** Such as `bus default`. Undefined if the file has no others. */
  readonly title: string | undefined;
  readonly rules: readonly FileRule[];
  readonly options: CompileOptions;
  readonly review: ReviewOptions;
}

export interface RuleFile {
  readonly path: string;
  /** What messages call one of its rules. */
  readonly noun: 'filter' | 'route' | 'rule';
  readonly options: CompileOptions;
  readonly scope: Scope;
  /** In the file's order. A route's name is its destination. */
  readonly filters: readonly FileRule[];
  /** Whether a message goes only to the first rule that matches it. */
  readonly isOrdered?: boolean;

  /** The names of the rules that are left out, as too much of them is known only after deployment. */
  readonly undecided?: readonly string[];
  /** For the Service Bus subscriptions that have no rule in the file: one that takes everything. */
  readonly implied?: readonly FileRule[];
  readonly vendor?: VendorModule;
  readonly warnings: readonly Finding[];
}

/** The file as a review sees it: with its implied rules, and without the warning that has a finding of its own. */
export function forReview(file: RuleFile): RuleFile {
  return {
    ...file,
    filters: [...file.filters, ...(file.implied ?? [])],
    warnings: file.warnings.filter(({ code }) => code !== 'never-matches'),
  };
}

/** Bus by bus, topic by topic, and each poller's filters by themselves. Takes what `forReview` gives. */
export function groupsOf(file: RuleFile): RuleGroup[] {
  const all = new Map<unknown, FileRule[]>();
  for (const rule of file.filters)
    addTo(all, rule.parts ?? `${rule.channel?.service} ${rule.topic}`, rule);

  return Array.from(all.values()).flatMap((rules): RuleGroup[] => {
    const first = rules[0] as FileRule;
    const { channel, topic, parts, name } = first;
    if (rules.every((rule) => rule.isImplied)) return [];
    const owner = parts ? name : topic?.replace(/^arn:.*:/, '');
    const title = owner === undefined ? undefined : `${channel?.noun ?? 'topic'} ${owner}`;
    const review = { ...channel?.review, isOrdered: file.isOrdered };
    return [
      {
        topic,
        title,
        rules: parts?.length ? parts : rules,
        options: channel?.options ?? file.options,
        review,
      },
    ];
  });
}

/** Throws if a rule cannot be run before it is deployed. */
export function requireValues(rules: readonly DefinedFilter[]): void {
  const names = [...new Set(rules.flatMap(({ unknowns = [] }) => unknowns))];
  const first = rules.find(({ unknowns }) => unknowns?.length);
  if (first === undefined) return;
  const flags = names.map((name) => `-p '${printable(name)}=…'`).join(' ');
  throw new Error(
    `${quote(first.name)} needs a value that is known only after deployment. Give ${flags}.`,
  );
}
