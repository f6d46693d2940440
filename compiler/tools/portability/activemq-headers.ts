/** The JMS names that ActiveMQ 5.17 reads otherwise, by its source. */
import { quote } from '../../diagnostics/quote.js';
import { jmsHeaderName } from '../../dialects/jms-names.js';
import type { Expression, Field } from '../../tree/expression.js';
import { siblingsOf } from './operands.js';
import { differs, type Objection } from './target.js';

const ID_PREFIX = 'ID:';

export function ofHeader(field: Field, parent: Expression | undefined): Objection | undefined {
  const name = jmsHeaderName(field.place) ?? field.place.name;
  switch (name) {
    case 'JMSDeliveryTime':
      return differs(
        `has no header ${quote(name)}, and reads an application property of this name`,
        'Test `JMSTimestamp`, or have the sender set a property.',
      );
    case 'JMSXProducerTXID':
    case 'JMSXGroupFirstForConsumer':
      return differs(
        `gives ${quote(name)} a value of its own, where we read an application property`,
        'To test the filter here, set that property.',
      );
    case 'JMSExpiration':
      return differs(
        'computes `JMSExpiration` from the time to live if it is not set, where we give 0',
        'It matters only if AMQP senders set ttl without absolute-expiry-time.',
      );
    case 'JMSDestination':
      return differs(
        'reads `JMSDestination` as `queue://` or `topic://` and the name that the message was sent to, where we read its `to`',
        'Have the sender set a property.',
      );
    case 'JMSReplyTo':
      return ofReplyTo(parent);
    case 'JMSMessageID':
      return ofMessageId(field, parent);
    case 'JMSCorrelationID':
      return textsBeside(field, parent).some((text) => text.startsWith(`${ID_PREFIX}AMQP_`))
        ? differs(
            'shows a correlation id as it was sent, or as in `AMQP_ULONG:42`, with no `ID:` added',
            'Have the sender use a string, and write it without a prefix.',
          )
        : undefined;
    default:
      return undefined;
  }
}

function ofReplyTo(parent: Expression | undefined): Objection | undefined {
  const pattern = parent?.kind === 'like' ? textOf(parent.pattern) : undefined;
  return parent?.kind === 'isNull' || pattern?.startsWith('%')
    ? undefined
    : differs(
        'puts `queue://` or `topic://` before the name in `JMSReplyTo`',
        'Test it with LIKE and a leading `%`.',
      );
}

function ofMessageId(field: Field, parent: Expression | undefined): Objection | undefined {
  const canStartSo = (text: string): boolean =>
    text.startsWith(ID_PREFIX) || (parent?.kind === 'like' && ID_PREFIX.startsWith(text));
  const texts = textsBeside(field, parent);
  return texts.some((text) => !canStartSo(text) || /^ID:AMQP_(NO_PREFIX|STRING):/.test(text))
    ? differs(
        'shows a message id such as `m1` as `ID:m1`',
        'Have the sender start its ids with `ID:`, and write them so.',
      )
    : undefined;
}

/** The strings that it is compared with. Of a pattern, that is the part before any `%`. */
function textsBeside(field: Field, parent: Expression | undefined): string[] {
  return parent?.kind === 'like'
    ? (textOf(parent.pattern)?.split('%', 1) ?? [])
    : siblingsOf(field, parent).flatMap((node) => textOf(node) ?? []);
}

function textOf(node: Expression): string | undefined {
  return node.kind === 'constant' && typeof node.value === 'string' ? node.value : undefined;
}
