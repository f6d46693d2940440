/** Changes one member of a JSON object in its text. The others stay as they were written, however deep they are. */
import { createScanner } from 'jsonc-parser';

/** Undefined removes the member. An object on the way that is missing or null is made. */
export function withMember(text: string, path: readonly string[], value: unknown): string {
  const [key = '', ...rest] = path;
  const members = membersIn(text);
  if (rest.length > 0) members.set(key, withMember(members.get(key) ?? '', rest, value));
  else if (value === undefined) members.delete(key);
  else members.set(key, JSON.stringify(value));
  return `{${Array.from(members, ([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;
}

/** The text of each value, by its key. Empty for anything but an object. */
function membersIn(text: string): Map<string, string> {
  const members = new Map<string, string>();
  const scanner = createScanner(text, true);
  let [depth, start, lastString, key] = [0, -1, '', ''];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const at = scanner.getTokenOffset();
    const mark = text.charAt(at);
    if (mark === '"') lastString = scanner.getTokenValue();
    if (depth === 1 && mark === ':') [key, start] = [lastString, at + 1];
    if (depth === 1 && start >= 0 && (mark === ',' || mark === '}'))
      members.set(key, text.slice(start, at).trim());
    if (mark === '{' || mark === '[') depth++;
    if (mark === '}' || mark === ']') depth--;
  }
  return members;
}
