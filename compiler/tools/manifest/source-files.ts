const WAYS = new Map([
  ['.tf', 'terraform plan -out plan && terraform show -json plan > plan.json'],
  ['.bicep', 'az bicep build --file FILE'],
  ['.bicepparam', 'az bicep build-params --file FILE'],
]);

/** Throws at a file that another tool must first turn into JSON. */
export function refuseSourceFile(path: string): void {
  const way = WAYS.get(path.slice(path.lastIndexOf('.')));
  if (way)
    throw new Error(`filtc does not read ${path}, but the JSON that this makes of it: ${way}`);
}
