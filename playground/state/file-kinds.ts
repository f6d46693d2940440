/** What a file is, as far as its name and the keys at its top tell. */
export type FileKind = 'messages' | 'rules' | 'values' | 'schema';

const ENDINGS: readonly (readonly [FileKind, RegExp])[] = [
  ['messages', /\.(jsonl|ndjson)(\.gz)?$/i],
  ['schema', /\.schema\.(json|ya?ml)$/i],
  ['rules', /\.(ya?ml|tf|bicep|bicepparam)$/i],
];

/** A message may have any key, so a key counts only with a sign in the text. */
const CONTENTS: readonly (readonly [FileKind, key: string, sign: RegExp])[] = [
  ['rules', 'Resources', /"AWS::\w+::/],
  ['rules', 'terraform_version', /"resources"/],
  ['rules', 'UserConfig', /"Namespaces"/],
  ['rules', 'resources', /deploymentTemplate\.json/i],
  [
    'values',
    'parameters',
    /deploymentParameters\.json|^\s*\{\s*("contentVersion".*,\s*)?"parameters"\s*:\s*\{\s*"[^"]*"\s*:\s*\{\s*"(value|reference)"/i,
  ],
  ['schema', '$schema', /"https?:\/\/json-schema\.org/],
];

/** Undefined if it could be messages as well as rules. */
export function kindOf(name: string, text: string): FileKind | undefined {
  const found =
    ENDINGS.find(([, ending]) => ending.test(name)) ??
    CONTENTS.find(([, key, sign]) => sign.test(text) && keysAtTopOf(text).includes(key));
  return found?.[0];
}

/** Whether rules lie in a file that deploys more than them. It may be damaged. */
export function isDeployment(text: string): boolean {
  return /terraform_version|AWS::\w+::|deploymentTemplate|Microsoft\.ServiceBus\/|^provider:|"Endpoint"/m.test(
    text,
  );
}

/** Those of one JSON object, which may have comments. */
function keysAtTopOf(text: string): string[] {
  try {
    return Object.keys(JSON.parse(text) as object);
  } catch {
    const keys = Array.from(text.matchAll(/^([ \t]*)"?([\w$]+)"?[ \t]*:/gm));
    return keys.filter(([, indent]) => indent === keys[0]?.[1]).map(([, , key = '']) => key);
  }
}
