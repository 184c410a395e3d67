import { FEATURE_NAMES, quantizeFeature, type PackedFeatures } from '@/lib/model/model-features';
import type { Features } from './corpus';
import type { Extractors } from './extractors';
import type { FeatureExtractor } from './scorer';
import { createPredictor, INPUT_NAMES, type StackedModel } from './stacked-model';

/** The values of each extractor, so that it runs once per article. */
const columnCache = new WeakMap<FeatureExtractor, { rows: Features[]; values: Float32Array }>();

/** Returns the log-odds and the features of each of `rows`. */
export function predictCorpus(
  model: StackedModel,
  extractors: Extractors,
  rows: Features[],
): { logOdds: Float32Array; features: PackedFeatures } {
  const { length: width } = FEATURE_NAMES;
  const logOdds = new Float32Array(rows.length);
  const features = new Int8Array(rows.length * width);
  const columns = INPUT_NAMES.flatMap((name, index) =>
    extractors[name] ? { index, values: computeColumn(extractors[name], rows) } : [],
  );
  const predict = createPredictor(model);
  const inputs = INPUT_NAMES.map(() => 0);
  rows.forEach((_, row) => {
    for (const { index, values } of columns) {
      inputs[index] = values[row];
      if (index < width) features[row * width + index] = quantizeFeature(values[row]);
    }
    logOdds[row] = predict(inputs);
  });
  return { logOdds, features };
}

function computeColumn(extractor: FeatureExtractor, rows: Features[]): Float32Array {
  const cacheEntry = columnCache.get(extractor);
  const cachedValues = new Map(cacheEntry?.rows.map((row, i) => [row, cacheEntry.values[i]]));
  const values = new Float32Array(rows.map((row) => cachedValues.get(row) ?? extractor(row)));
  columnCache.set(extractor, { rows, values });
  return values;
}
