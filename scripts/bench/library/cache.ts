import { join } from 'node:path';
import { hasSharedData } from '@/tests/support/shared-data';
import { PROJECT_ROOT } from '../../launch/project';
import type { LibrarySpec } from './generate-rows';

/** Increment this after a change to the generated data. */
const GENERATOR_VERSION = 1;

/** Generated data in frozen formats, without derived data. Several checkouts can share it. */
export const SOURCE_DIRECTORY =
  process.env.BENCH_SOURCE_DIRECTORY ?? join(PROJECT_ROOT, '.output/bench/source');
/** The generated databases after a build has upgraded and indexed them. */
export const INDEXED_DIRECTORY = join(PROJECT_ROOT, '.output/bench/indexed');

export const toLibraryName = ({ articleCount, seed }: LibrarySpec): string =>
  `v${GENERATOR_VERSION}-${hasSharedData ? 'real' : 'synthetic'}-${articleCount}-seed-${seed}`;
