/** The features that count an article's links to the user's papers, likes and feeds. */
export const LINK_FEATURE_NAMES = [
  'citesOwn',
  'citesLiked',
  'sharedReferences',
  'coauthors',
  'followedAuthor',
] as const;
export type LinkFeatureName = (typeof LINK_FEATURE_NAMES)[number];

/** The inputs of the stacked model. The names are stored in marks, so they must not change. */
export const FEATURE_NAMES = [
  'text',
  'bayes',
  'ownSimilarity',
  'interest',
  'correction',
  ...LINK_FEATURE_NAMES,
  'shortAbstract',
] as const;
export type FeatureName = (typeof FEATURE_NAMES)[number];

/** An article's feature values. An absent value is 0. */
export type FeatureValues = Partial<Record<FeatureName, number>>;

/** Quantized feature values: `FEATURE_NAMES.length` consecutive elements per article. */
export type PackedFeatures = Int8Array;

/** Number of quantization steps per unit. */
const STEPS_PER_UNIT = 20;
const MAX_STEP_COUNT = 127;
export const MAX_FEATURE_VALUE = MAX_STEP_COUNT / STEPS_PER_UNIT;

export const quantizeFeature = (value: number): number =>
  Math.max(-MAX_STEP_COUNT, Math.min(MAX_STEP_COUNT, Math.round(value * STEPS_PER_UNIT)));

/** Returns the nonzero values in row `index`. */
export function unpackFeatures(packedFeatures: PackedFeatures, index: number): FeatureValues {
  const start = index * FEATURE_NAMES.length;
  const values: FeatureValues = {};
  FEATURE_NAMES.forEach((name, column) => {
    const stepCount = packedFeatures[start + column];
    if (stepCount !== 0) values[name] = stepCount / STEPS_PER_UNIT;
  });
  return values;
}

/** Returns a copy of the rows at `indexes`. A missing row is filled with zeros. */
export function selectFeatureRows(
  packedFeatures: PackedFeatures,
  indexes: number[],
): PackedFeatures {
  const { length: width } = FEATURE_NAMES;
  const rows = new Int8Array(indexes.length * width);
  indexes.forEach((index, row) => {
    if (index >= 0)
      rows.set(packedFeatures.subarray(index * width, (index + 1) * width), row * width);
  });
  return rows;
}

/**
 * Defines the feature `name` as log(1 + the number of an article's links that are in `hashes`). A
 * link is a cited work's alias, an author or a feed ID, hashed by `learn/links.ts`.
 */
export interface LinkFeature {
  name: LinkFeatureName;
  hashes: Int32Array;
}

/** A user's adjustment of the model, which marks do not change. */
export interface Correction {
  kind: 'phrase' | 'author' | 'journal';
  /** Words, an author's short name such as "Tarwick OJ", or a journal's abbreviation. */
  text: string;
  /** The term added to an article's log-odds, multiplied by its match strength in [0, 1]. */
  logOdds: number;
}
