import { lines } from './example-texts.js';
import { BLANK_RULES, type RuleWork } from './state.js';

export const ORDERS: RuleWork = {
  ...BLANK_RULES,
  rules: `# Who gets which order?
layout: flat
filters:
  small: total < 100
  large: total > 100
  largeInEurope: total >= 1000 AND region LIKE 'eu-%'
  german: region = 'eu-de' AND total > 50
  express: region LIKE 'eu-%' AND region LIKE 'us-%'
`,
  ruleMessages: lines(
    { total: 40, region: 'us-ny' },
    { total: 70, region: 'eu-de' },
    { total: 100, region: 'eu-fr' },
    { total: 2500, region: 'eu-de' },
  ),
};

const triage = (leastTotal: number): string => `# A message goes to the first rule that it matches.
dialect: event
layout: flat
match: first
filters:
  refund: kind = 'refund'
  fraud: kind = 'refund' AND reason = 'fraud'
  largeOrder: kind = 'order' AND total > ${leastTotal}
  other: TRUE
`;

const ORDERED: RuleWork = {
  ...BLANK_RULES,
  rules: triage(500),
  olderRules: triage(1000),
  ruleMessages: lines(
    { kind: 'order', total: 750 },
    { kind: 'order', total: 20 },
    { kind: 'refund', reason: 'fraud' },
    { kind: 'refund', reason: 'size' },
    { kind: 'ping' },
  ),
};

const placed = (source: string, total: number): object => ({
  source,
  'detail-type': 'Order placed',
  detail: { total },
});

const TEMPLATE: RuleWork = {
  ...BLANK_RULES,
  rules: `Parameters:
  Stage: { Type: String, Default: prod }
Resources:
  AllOrders:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [!Sub 'shop.\${Stage}']
  LargeOrders:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [!Sub 'shop.\${Stage}']
        detail:
          total: [{ numeric: ['>', 1000] }]
`,
  ruleMessages: lines(placed('shop.prod', 40), placed('shop.prod', 2500), placed('shop.dev', 2500)),
};

export const RULE_EXAMPLES: Readonly<Record<string, RuleWork>> = {
  Manifest: ORDERS,
  'Ordered set': ORDERED,
  'AWS template': TEMPLATE,
};
