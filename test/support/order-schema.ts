const objectOf = (properties, required = []) => ({ type: 'object', properties, required });

export const ORDER_SCHEMA = objectOf(
  {
    color: { enum: ['red', 'green', "it's"] },
    qty: { type: 'number' },
    gift: { type: 'boolean' },
    'retry-count': { type: 'number' },
    data: objectOf({
      total: { type: 'number' },
      items: {
        type: 'array',
        items: objectOf({
          sku: { enum: ['a', 'b'] },
          tags: { type: 'array', items: { type: 'string' } },
        }),
      },
    }),
  },
  ['color'],
);
