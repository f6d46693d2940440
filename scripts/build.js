// Writes dist/. It checks no types: `npm run typecheck` does.
import { rmSync } from 'node:fs';
import { bundleBenchmarks } from './build/benchmarks.js';
import { buildPlayground } from './build/playground.js';
import { bundleProduct } from './build/product.js';
import { writeTypes } from './build/types.js';

rmSync('dist', { recursive: true, force: true });
await Promise.all([writeTypes(), bundleProduct(), bundleBenchmarks(), buildPlayground()]);
