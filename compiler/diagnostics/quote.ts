/** A stranger's text on its way to a terminal or log: kept short, and without control characters. */

const LONGEST_QUOTE = 60;
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => (/[\t\n\r]/.test(character) ? ' ' : '\uFFFD'));
}

export function excerpt(text: string): string {
  return printable(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

export function quote(text: string): string {
  return `\`${excerpt(text)}\``;
}

export function oneOf(choices: readonly string[]): string {
  return choices.length < 2
    ? choices.join('')
    : `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
