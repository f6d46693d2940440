/** The compiler's hint for a pattern in the wrong place names a flag, and the page has a menu for that. */
export function withPageHint<Problem extends { readonly hint?: string }>(
  problem: Problem,
): Problem {
  if (!problem.hint?.endsWith(' --pattern.')) return problem;
  return { ...problem, hint: "To try a pattern, choose the tester's dialect EventBridge pattern." };
}
