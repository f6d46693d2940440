/** Where a rule can hold a value that is known only after deployment: in a string that it compares or assigns. */
import { azure } from '../../dialects/azure.js';
import { lexemesOf } from '../../front/parse/lexemes.js';
import { keyAmong } from '../../front/structured/rule-parts.js';
import type { ArmParameters } from './arm-parameters.js';
import { NeedsValue } from './arm-syntax.js';

/** In these, every string is a value. */
const HOLDERS = ['correlationFilter', 'filter', 'sqlFilter', 'action'];

/** Takes a rule's computed `properties`. Throws NeedsValue if its form depends on one. */
export function unknownsOfRule(body: unknown, parameters: ArmParameters): string[] {
  const found = new Set<string>();
  const refuse = (text: string): void => {
    const [name] = parameters.unknownsIn(text);
    if (name !== undefined) throw new NeedsValue(name);
  };
  const visit = (value: unknown, path: readonly string[]): void => {
    if (typeof value === 'object' && value !== null) {
      for (const [key, entry] of Object.entries(value)) {
        refuse(key);
        visit(entry, [...path, key]);
      }
    } else if (typeof value === 'string') {
      const [holder = '', key] = path;
      if (key === undefined || !keyAmong(HOLDERS, holder)) return refuse(value);
      const names = parameters.unknownsIn(value);
      if (names.length > 0 && keyAmong(['sqlExpression'], key)) refuse(outsideStrings(value));
      for (const name of names) found.add(name);
    }
  };
  visit(body, []);
  return [...found];
}

function outsideStrings(sql: string): string {
  return lexemesOf(sql, azure)
    .map(({ kind, text, isOpen }) => (kind === 'string' && !isOpen ? ' ' : text))
    .join('');
}
