/** The runtime's declarations in each language. scripts/build/playground.js writes it. */
declare module 'virtual:runtime-library' {
  type Entries = [name: string, { text: string; rank: number; needs: string[] }][];
  export const typescript: Entries;
  export const javascript: Entries;
}
