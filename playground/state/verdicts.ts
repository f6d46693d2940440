/** What became of a message. `bad` could not be read, and `untested` waits for a valid filter. */
export const VERDICTS = {
  match: 'Match',
  miss: 'No match',
  unknown: 'Unknown',
  failed: 'Failed',
  bad: 'Bad line',
  untested: 'Not tested',
};

export type Verdict = keyof typeof VERDICTS;

/** The same results, as those of a clause. */
export const CLAUSE_RESULTS = {
  match: 'True',
  miss: 'False',
  unknown: 'Unknown',
  failed: 'Failed',
};

export type Result = keyof typeof CLAUSE_RESULTS;

export function resultOf(result: boolean | null, failed: boolean): Result {
  if (result !== null) return result ? 'match' : 'miss';
  return failed ? 'failed' : 'unknown';
}
