/** A schema with the files that it refers to, as one piece of data. */
import { isKeywords, SchemaDocument, type Keywords } from '../../front/check/schema-document.js';
import { isJsonSchema } from '../../front/check/schema-sources.js';
import type { ConfigFile } from './config-file.js';

export interface SchemaPlace {
  /** For messages. */
  readonly path: string;
  /** A `file:` URL. */
  readonly address: string;
  /** Such as `#/$defs/Order`, which chooses one schema in the document. */
  readonly pointer: string | undefined;
}

/** Gives undefined if there is no such file. */
type Open = (address: string) => ConfigFile | undefined;

/** Throws a TypeError, or a ConfigError for a damaged file. */
export function schemaAt({ path, address, pointer }: SchemaPlace, open: Open): unknown {
  const document = dataIn(open(address));
  if (document === undefined) throw new TypeError(`There is no file ${path}.`);
  if (!isKeywords(document)) throw new TypeError(`${path} holds no schema, which is an object.`);
  const root = pointer === undefined ? document : { ...document, $ref: pointer };
  const isWholeFile = typeof root.$ref === 'string' && /\.(json|ya?ml)$/.test(root.$ref);
  return isWholeFile || isJsonSchema(root) ? linked(root, address, open) : root;
}

function dataIn(file: ConfigFile | undefined): unknown {
  const data = file?.validated(file.root, () => file.dataOf(file.root));
  file?.throwErrors();
  return data;
}

/** If it refers to other files, each `$ref` is made to point into the result, which then says nothing of where they lay. */
function linked(root: Keywords, address: string, open: Open): Keywords {
  let hasOthers = false as boolean;
  const { targets } = new SchemaDocument(root, {
    address,
    read(other) {
      if (!other.startsWith('file:///')) return undefined;
      hasOthers = true;
      return dataIn(open(other));
    },
  });
  if (!hasOthers) return root;
  const keys = new Map(
    [...new Set(targets.values())].map((target, at) => [target, `linked-${at}`]),
  );
  for (const [part, target] of targets)
    Object.assign(part, { $ref: `#/$defs/${keys.get(target)}` });
  const own = Object.fromEntries(Array.from(keys, ([target, key]) => [key, target]));
  return { ...root, $defs: { ...(root.$defs as object), ...own } };
}
