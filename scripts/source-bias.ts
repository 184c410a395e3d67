// Measures whether the ranking favors or buries a source that delivers short abstracts or none, as
// reported in docs/figures.md. The source is a third of the papers, or of the journals with
// --journals, chosen without regard to the labels.
import { parseArgs } from 'node:util';
import { mapValues, groupBy } from 'es-toolkit';
import { hashToUnitInterval } from '@/lib/text/seeded-random';
import { hashTerm } from '@/lib/text/term-ids';
import type { DatasetRow } from './all-pubmed/pool';
import { predictSource } from './source-bias/predict-source';
import { loadPools } from './source-bias/readers';
import { summarizeTrials } from './source-bias/summarize-trials';

const SOURCE_FRACTION = 1 / 3;

const { values: options } = parseArgs({
  options: { journals: { type: 'boolean' }, seed: { type: 'string', default: '1' } },
});
const seed = Number(options.seed);
const isFromSource = ({ title, journal = '' }: DatasetRow): boolean =>
  hashToUnitInterval(seed, hashTerm(options.journals ? journal : title)) < SOURCE_FRACTION;

const trials = loadPools(seed).flatMap((pool) => [...predictSource(pool, isFromSource)]);
for (const stageTrials of Map.groupBy(trials, ({ stage }) => stage).values()) {
  const trialsByForm = groupBy(stageTrials, ({ stage, form }) => `${stage}, ${form}`);
  console.table(mapValues(trialsByForm, summarizeTrials));
}
