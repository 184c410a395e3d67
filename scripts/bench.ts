import { cpus } from 'node:os';
import type { Measurement } from './bench/measurement';
import { closeLibraries } from './bench/libraries';
import { OPTIONS } from './bench/options';

interface Area {
  runBenchmark: () => Promise<Measurement[]> | AsyncIterable<Measurement>;
}

const BENCHMARKS: Record<string, () => Promise<Area>> = {
  parsing: () => import('./bench/parsing'),
  identity: () => import('./bench/identity'),
  bibtex: () => import('./bench/bibtex'),
  ranking: () => import('./bench/ranking'),
  welcome: () => import('./bench/welcome'),
  'all-pubmed': () => import('./bench/all-pubmed'),
  bulk: () => import('./bench/bulk'),
  discovery: () => import('./bench/discovery'),
  growth: () => import('./bench/growth'),
  upgrade: () => import('./bench/upgrade'),
  popup: () => import('./bench/popup'),
  search: () => import('./bench/search'),
  screens: () => import('./bench/screens'),
  commands: () => import('./bench/commands'),
};

const unknownArea = OPTIONS.areas.find((area) => !Object.hasOwn(BENCHMARKS, area));
if (unknownArea)
  throw new Error(`No area "${unknownArea}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
const measurements: Measurement[] = [];
try {
  for (const area of OPTIONS.areas.length > 0 ? OPTIONS.areas : Object.keys(BENCHMARKS)) {
    console.log(`\n${area}`);
    for await (const measurement of await (await BENCHMARKS[area]()).runBenchmark()) {
      const { name, target, holds: isTargetMet } = measurement;
      const value = Number(measurement.value.toPrecision(3));
      measurements.push({ name, value, target, holds: isTargetMet });
      const statusText =
        target === 'none' ? '' : `${target.padEnd(8)} ${isTargetMet ? 'holds' : 'MISSED'}`;
      console.log(`  ${name.padEnd(78)} ${String(value).padStart(7)}  ${statusText}`);
    }
  }
} finally {
  await closeLibraries();
}
if (OPTIONS.isJson) console.log(JSON.stringify(measurements));
