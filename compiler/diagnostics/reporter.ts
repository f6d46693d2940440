import { NO_SPAN, type Span } from '../tree/span.js';
import { type Diagnostic, FilterError, type Path, type Problem } from './diagnostic.js';
import { draw } from './drawing.js';
import { type Advice, withAdvice } from './edit.js';
import { excerpt, quote } from './quote.js';
import { MOST_DIAGNOSTICS, Warnings } from './warnings.js';

/** Collects the errors and warnings of one filter text. */
export class Reporter {
  private readonly causes: Problem[] = [];
  private readonly errors: Diagnostic[] = [];

  constructor(
    readonly text: string,
    private readonly path?: Path,
    readonly warnings = new Warnings(),
  ) {}

  /** The text of a span, ready for a message. */
  quote(span: Span): string {
    return quote(this.text.slice(span.start, span.end));
  }

  warn(problem: Problem): void {
    if (!this.warnings.isFull) this.warnings.add(this.drawn(problem, 'warning'));
  }

  /** Warns of a misreading, whose hint then serves every error in its span. */
  warnOfCause(problem: Problem): void {
    if (this.causes.length < MOST_DIAGNOSTICS) this.causes.push(problem);
    this.warn(problem);
  }

  /** Puts off a search for warnings until somebody reads them. */
  warnLater(search: () => Iterable<Problem>): void {
    this.warnings.addLater(() => {
      const found: Diagnostic[] = [];
      for (const problem of search()) {
        if (found.push(this.drawn(problem, 'warning')) === MOST_DIAGNOSTICS) break;
      }
      return found;
    });
  }

  /** For a caller who knows more than the one who reported the last error. */
  amendAdvice(advice: Advice | undefined): void {
    const last = this.errors.pop();
    if (last) this.errors.push(withAdvice(last, advice));
  }

  /** Notes an error and carries on, so that the writer sees all of them at once. */
  error(problem: Problem): void {
    this.add(this.drawn(problem, 'error'));
  }

  add(error: Diagnostic): void {
    this.errors.push(error);
    if (this.errors.length >= MOST_DIAGNOSTICS) this.throwErrors();
  }

  /** An error that leaves nothing to carry on with. */
  fatal(problem: Problem): FilterError {
    return new FilterError([this.drawn(problem, 'error')]);
  }

  throwErrors(): void {
    const [first, ...rest] = this.errors.map((error) => this.withLikelyCause(error));
    if (first) throw new FilterError([first, ...rest]);
  }

  /** In `content-type = 'x'` the types clash, but the hyphen is what needs mending. */
  private withLikelyCause(error: Diagnostic): Diagnostic {
    if (error.code === 'unknown-field') return error;
    const cause = this.causes.find(
      ({ span }) => span.start < error.span.end && error.span.start < span.end,
    );
    return withAdvice(
      error,
      cause && { hint: cause.hint, ...(cause.edit && { edit: cause.edit }) },
    );
  }

  drawn(problem: Problem, severity: Diagnostic['severity']): Diagnostic {
    const { path } = this;
    const diagnostic = { ...problem, severity, drawing: draw(this.text, problem.span) };
    if (path === undefined || path.length === 0) return diagnostic;
    return { ...diagnostic, path, message: leadOf(path) + problem.message };
  }
}

/** The error for a filter as a whole, or for the part at `path` in a structured one. */
export function refusal(
  path: Path,
  code: Problem['code'],
  message: string,
  hint: string,
): FilterError {
  return new Reporter('', path).fatal({ code, message, hint, span: NO_SPAN });
}

/** The message without the path that it starts with, for a caller who shows the place. */
export function withoutPath({ message, path }: Diagnostic): string {
  const lead = path && leadOf(path);
  return lead && message.startsWith(lead) ? message.slice(lead.length) : message;
}

function leadOf(path: Path): string {
  return `At ${spellPath(path)}: `;
}

function spellPath(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${excerpt(step)}`));
  const shown = steps.length > 16 ? [...steps.slice(0, 8), '…', ...steps.slice(-8)] : steps;
  return shown.join('').replace(/^\./, '');
}
