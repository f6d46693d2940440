/** A filter, as the module that `filtc build` would write. */
import library from 'virtual:runtime-library';
import type { MessageLayout } from '../../../compiler/exports/for-tools.js';
import { filterModule, type Language } from '../../../compiler/tools/module/page-module.js';
import type { Setup } from '../../state/state.js';
import { readingOf } from './reading.js';

export type { Language };

export interface Module {
  readonly text: string;
  /** What its functions take, as the end of a sentence. */
  readonly takes: string;
}

/** Undefined if the filter has an error. */
export async function moduleOf(
  request: Setup & { language: Language },
): Promise<Module | undefined> {
  const { analysis } = readingOf(request);
  if (analysis === undefined) return undefined;
  const text = await filterModule(analysis, library, request.language);
  return { text, takes: argumentFor(analysis.scope.layout) };
}

export function argumentFor({ name, decoded, isJsonText, isRecord }: MessageLayout): string {
  if (decoded)
    return 'the bytes of an encoded AMQP message, as a `Uint8Array`, and neither base64 nor JSON';
  if (isJsonText) return 'the text or the bytes of a JSON object, before they are parsed';
  if (name === 'custom') return 'an object of your own layout';
  return isRecord
    ? 'a parsed object'
    : `a message of the layout \`${name}\`, as its client library hands it over`;
}
