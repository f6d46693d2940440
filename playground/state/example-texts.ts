export const indented = (value: object): string => JSON.stringify(value, null, 2);

/** With spaces after commas and colons, at which a long line can wrap. */
export const lines = (...messages: object[]): string =>
  messages
    .map((message) => indented(message).replace(/,\n */g, ', ').replace(/\n */g, ''))
    .join('\n');
