import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Alias,
  type Document,
  type Node,
  type Scalar,
} from 'yaml';
import { formatDiagnostic, type Diagnostic, type Path } from '../../diagnostics/diagnostic.js';
import { draw } from '../../diagnostics/drawing.js';
import { type Edit, uncorrected } from '../../diagnostics/edit.js';
import { suggested } from '../../diagnostics/nearest.js';
import { oneOf, printable, quote } from '../../diagnostics/quote.js';
import { objectOf } from '../../front/structured/ordered-json.js';
import { NO_SPAN } from '../../tree/span.js';
import { encodingOf, utf8Text } from './encoding.js';
import { withoutJsonComments } from './json-comments.js';
import { editOfKey } from './scalar-edits.js';
import { indentationProblems, QUOTING_HINT, syntaxProblems, TOO_DEEP } from './yaml-syntax.js';

/** A diagnostic, placed in a file. Lines and columns count from 1. */
export interface Finding extends Diagnostic {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The hint's correction, with offsets into the file's text and the escapes that its place needs. */
  readonly fileEdit?: Edit;
}

export function formatFinding(finding: Finding): string {
  return `${finding.file}:${finding.line}:${finding.column}: ${formatDiagnostic(finding)}`;
}

export class ConfigError extends Error {
  override readonly name = 'ConfigError';
  constructor(readonly findings: readonly Finding[]) {
    super(findings.map(formatFinding).join('\n'));
  }
}

export interface ConfigEntry {
  readonly name: string;
  readonly key: Node;
  /** Undefined if nothing follows the key. */
  readonly value: Node | undefined;
}

/** The settings that hold rules. */
const RULE_MAPS = ['filters', 'routes'];

/** A YAML or JSON file, read so that every mistake in it can be reported at once, in its place. */
export class ConfigFile {
  readonly text: string;
  readonly findings: Finding[] = [];
  /** What the command line gives for the parameters of a template. */
  params: ReadonlyMap<string, string> = new Map();
  /** Those of ARM's parameters files that the command line names. */
  parameterFiles: readonly string[] = [];
  /** Opens those, or else the one that lies beside it. A file that is not on a disk has none. */
  openParameters: () => ConfigFile[] = () => [];
  /** Such a file has tags of its own, and merge keys. */
  private readonly isForAws: boolean;
  private readonly lines = new LineCounter();
  private readonly document: Document;
  /** The library would search the whole file for each alias. */
  private readonly targets = new Map<Alias, Node>();

  constructor(
    readonly path: string,
    bytes: Uint8Array,
    /** Whether to keep URLs and passwords out of its findings. */
    public holdsSecrets = false,
    /** Reads a schema that it names. A file that is not on a disk has none beside it. */
    readonly schemaBeside?: (name: string) => unknown,
  ) {
    // YAML ends a line at a lone CR too, but the library would let a comment run on past it.
    const text = new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r(?!\n)/g, '\n');
    this.text = withoutJsonComments(text);
    this.document = parseDocument(this.text, {
      lineCounter: this.lines,
      intAsBigInt: true,
      prettyErrors: false,
      // The library's own check takes quadratic time.
      uniqueKeys: false,
    });
    if (encodingOf(bytes) === 'utf-8' && utf8Text(bytes) === undefined) {
      this.errorAt(this.text.indexOf('\uFFFD'), 'This is not UTF-8.', 'Save the file as UTF-8.');
    }
    this.isForAws =
      !this.hasSetting('filters') && /^\s*(Resources|service|provider):/m.test(this.text);
    const misindented = indentationProblems(this.text, this.document);
    const problems =
      misindented ?? syntaxProblems(this.text, this.document, this.lines, this.isForAws);
    for (const { offset, message, hint, edit } of problems)
      this.errorAt(offset, message, hint, offset + 1, edit);
    if (misindented) this.throwErrors();
    this.validated(undefined, () => this.checkNodes());
    this.throwErrors();
  }

  /** Finds what YAML would take without a word, but not as it was meant. */
  private checkNodes(): void {
    const anchors = new Map<string, Node>();
    visit(this.document, {
      Value: (key, node) => {
        if (node.anchor !== undefined) anchors.set(node.anchor, node);
        if (isScalar(node) && !this.isForAws) this.checkScalar(node, key === 'key');
      },
      Alias: (_, alias, ancestors) => {
        const target = anchors.get(alias.source);
        if (target === undefined) return;
        this.targets.set(alias, target);
        if (!ancestors.includes(target)) return;
        const message = `The alias ${quote(`*${alias.source}`)} lies inside the value that it stands for.`;
        this.error(alias, message, 'Nothing can contain itself. Write out what you mean here.');
      },
    });
  }

  private checkScalar(scalar: Scalar, isKey: boolean): void {
    if (isKey && scalar.type === 'PLAIN' && scalar.value === '<<')
      this.error(
        scalar,
        'YAML 1.2 has no merge key.',
        'Write the entries out, or quote a real <<.',
      );
    if (!/^([ps]:|&)/.test(scalar.anchor ?? '')) return;
    const at = this.text.lastIndexOf(`&${scalar.anchor}`, scalar.range?.[0]);
    this.errorAt(at, 'YAML reads this as an anchor, not as text.', 'Put the reference in quotes.');
  }

  /** The node that the path leads to, or the last one on the way. */
  follow(start: Node, path: Path): Node {
    let node = start;
    for (const step of path) {
      const next = isCollection(node) ? this.resolve(node.get(step, true)) : undefined;
      if (next === undefined) break;
      node = next;
    }
    return node;
  }

  get root(): Node | undefined {
    return this.document.contents ?? undefined;
  }

  hasSetting(name: string): boolean {
    return isMap(this.document.contents) && this.document.contents.has(name);
  }

  /** The top-level entries, by name. Anything else is reported, and so is a later format. */
  settings(names: readonly string[], version: number): Map<string, ConfigEntry> {
    const root = this.document.contents ?? undefined;
    if (!isMap(root)) {
      this.error(root, 'The file does not hold a map of settings.', `Use ${oneOf(names)}.`);
      this.throwErrors();
    }
    const entries = this.entries(root);
    const declared = entries.find(({ name }) => name === 'version');
    const written = declared ? Number(this.textOf(declared)) : 1;
    if (!Number.isInteger(written) || written < 1 || written > version) {
      const hint = `This release reads up to version ${version}. Upgrade filtc, or correct the number.`;
      this.error(declared?.value, 'The file is of an unknown format version.', hint);
      this.throwErrors();
    }
    // An editor finds the file's own schema by this key.
    const own = entries.filter(({ name }) => name !== '$schema');
    return this.named(own, ['version', ...names]);
  }

  named(entries: readonly ConfigEntry[], names: readonly string[]): Map<string, ConfigEntry> {
    let setting = '';
    for (const { name, key } of entries) {
      if (names.includes(name)) setting = name;
      if (setting === name) continue;
      const asRule = RULE_MAPS.includes(setting)
        ? ` If it is one of the ${setting}, indent it as far as the others.`
        : '';
      const { hint, edit } = suggested(name, names, `Use ${oneOf(names)}.${asRule}`, (meant) => {
        const isFree = isScalar(key) && !entries.some((entry) => entry.name === meant);
        return isFree ? { edit: editOfKey(this.text, key, meant) } : {};
      });
      this.error(key, `There is no setting ${quote(name)}.`, hint, edit);
    }
    return new Map(entries.map((entry) => [entry.name, entry]));
  }

  entries(map: Node | undefined): ConfigEntry[] {
    if (map === undefined) return [];
    if (!isMap(map)) {
      this.error(map, 'Expected a map here.', 'Write one `name: value` on each line.');
      return [];
    }
    const names = new Set<string>();
    return map.items.flatMap(({ key, value }) => {
      const name = this.nameOf(key, map);
      if (name === undefined || !isScalar(key)) return [];
      if (names.has(name)) {
        this.error(key, `${quote(name)} is given twice.`, 'Remove or rename one.');
      } else {
        names.add(name);
        return { name, key, value: this.resolve(value) };
      }
      return [];
    });
  }

  /** Undefined if it is no list. */
  items(list: Node | undefined): (Node | undefined)[] | undefined {
    return isSeq(list) ? list.items.map((item) => this.resolve(item)) : undefined;
  }

  /** A scalar as it was written, so that `TRUE` and `007` stay text. */
  textOf({ name, key, value }: ConfigEntry): string | undefined {
    if (isScalar(value) && value.tag === '!') {
      this.error(value, 'YAML drops the ! before this text.', 'To negate a filter, write `NOT`.');
      return undefined;
    }
    if (isScalar(value)) return value.source;
    this.error(value ?? key, `${quote(name)} needs a text.`, QUOTING_HINT);
    return undefined;
  }

  dataOf(node: Node | undefined): unknown {
    if (node === undefined) return null;
    // Walking the entries reports a key that is given twice, which would otherwise be lost.
    visit(node, { Map: (_, map) => void this.entries(map) });
    return node.toJS(this.document);
  }

  /** For a pattern, in which the order of keys counts, and one may be given twice. */
  orderedDataOf(node: Node | undefined): unknown {
    const inOrder = (each: Node | undefined): unknown => {
      if (isSeq(each)) return each.items.map((item) => inOrder(this.resolve(item)));
      if (!isMap(each)) return each?.toJS(this.document) ?? null;
      return objectOf(
        each.items.map(({ key, value }) => [
          this.nameOf(key, each) ?? '',
          inOrder(this.resolve(value)),
        ]),
      );
    };
    // The library refuses aliases that multiply beyond reason.
    node?.toJS(this.document);
    return inOrder(node);
  }

  /** Reports the TypeError of a bad option at the place where it was set. */
  validated<Result>(
    node: Node | undefined,
    read: () => Result,
    hint = 'Correct this setting.',
  ): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof RangeError) this.error(node, ...TOO_DEEP);
      else if (error instanceof TypeError || error instanceof ReferenceError)
        this.error(node, printable(error.message), hint);
      else throw error;
      return undefined;
    }
  }

  error(node: Node | undefined, message: string, hint: string, fileEdit?: Edit): void {
    const [start, end] = node?.range ?? [0, 0];
    this.errorAt(start, message, hint, end, fileEdit);
  }

  /** For a part that is not read. */
  warn(node: Node, message: string, hint: string): void {
    const diagnostic = { code: 'ignored-part', message, hint, span: NO_SPAN, drawing: '' } as const;
    this.add({ ...diagnostic, severity: 'warning' }, node.range?.[0] ?? 0);
  }

  placeOf(node: Node): { line: number; column: number } {
    const { line, col } = this.lines.linePos(node.range?.[0] ?? 0);
    return { line, column: col };
  }

  add(diagnostic: Diagnostic, offset: number, fileEdit?: Edit): void {
    const { line, col } = this.lines.linePos(offset);
    const { lineStarts } = this.lines;
    const text = this.text.slice(lineStarts[Math.max(0, line - 1)], lineStarts[line]);
    const shown =
      this.holdsSecrets && SECRET.test(text)
        ? discreet(diagnostic)
        : { ...diagnostic, ...(fileEdit && { fileEdit }) };
    this.findings.push({ ...shown, file: this.path, line, column: col });
  }

  throwErrors(): void {
    this.findings.sort((a, b) => a.line - b.line || a.column - b.column);
    if (this.findings.some(({ severity }) => severity === 'error'))
      throw new ConfigError(this.findings);
  }

  private nameOf(key: unknown, map: Node): string | undefined {
    if (isScalar(key) && key.source) return key.source;
    this.error(isNode(key) ? key : map, 'Expected a name here.', 'Write `name: value`.');
    return undefined;
  }

  private errorAt(
    start: number,
    message: string,
    hint: string,
    end = start + 1,
    fileEdit?: Edit,
  ): void {
    const span = { start, end };
    const drawing = draw(this.text, span);
    this.add(
      { severity: 'error', code: 'bad-setting', message, hint, span, drawing },
      start,
      fileEdit,
    );
  }

  /** The node itself, or the one that an alias stands for. Undefined if it is empty. */
  resolve(value: unknown): Node | undefined {
    const node = isAlias(value) ? this.targets.get(value) : value;
    if (isAlias(value) && node === undefined) {
      this.error(
        value,
        `The alias ${quote(`*${value.source}`)} has no anchor.`,
        'Quote it, if it is text.',
      );
    }
    const isEmpty = isScalar(node) && node.value === null && node.source === '';
    return isNode(node) && !isEmpty ? node : undefined;
  }
}

const SECRET = /amqps?:\/\/|\burl\b|password/i;

/** For a place near a URL or password: shows neither the line, nor any quotation that could be a part of one. */
function discreet(diagnostic: Diagnostic): Diagnostic {
  const masked = (text: string): string => text.replace(/`[^`]*[:@][^`]*`|\S+@\S*/g, '(hidden)');
  return {
    ...uncorrected(diagnostic),
    drawing: '',
    message: masked(diagnostic.message),
    hint: masked(diagnostic.hint),
  };
}
