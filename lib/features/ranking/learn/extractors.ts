import { isEqual, mapValues, sumBy } from 'es-toolkit';
import type { Belief } from '@/lib/model/belief';
import { LINK_FEATURE_NAMES, type Correction, type LinkFeature } from '@/lib/model/model-features';
import type { Corpus, Features } from './corpus';
import { splitInterests } from './interests';
import { createLinkExtractor } from './links';
import { createMatchExtractor, createPhraseMatchExtractor } from './phrase-match';
import { getTermMask } from './removed-beliefs';
import type { Example, FeatureExtractor, WarmStartCache } from './scorer';
import type { ScorerName } from './scorer-names';
import { createShortAbstractExtractor, estimateFullLength } from './short-abstract';
import type { InputName, InputValues } from './stacked-model';
import { trainModel, type TrainingOptions } from './train-model';

/** Everything that the user has told the model. */
export interface ExtractorInputs {
  /** The examples from marks. */
  examples: Example[];
  /** The examples from implicit positives, such as the user's own papers. */
  ownExamples?: Example[];
  interests?: string;
  scorer?: ScorerName;
  linkFeatures?: LinkFeature[];
  corrections?: Correction[];
  removedBeliefs?: Belief[];
}

/** Has no entry for a feature without inputs, whose value is 0. */
export type Extractors = Partial<Record<InputName, FeatureExtractor>>;

/** Valid for one `LsaModel` only. */
export interface ExtractorCache {
  warmStart: WarmStartCache;
  entries: Map<InputName, { input: unknown; rowCount: number; extractor: FeatureExtractor }>;
}

/** With unchanged inputs, an extractor is refitted once the corpus has grown by this fraction. */
const REFIT_GROWTH_FRACTION = 0.1;

/** What the user named outranks a removed word. */
const UNMASKED_INPUTS: InputName[] = ['interest', 'interestIndex', 'correction'];

/** Minimum number of batches into which `selectCompleteBatches` divides the examples. */
const MIN_BATCH_COUNT = 8;

export const createExtractorCache = (): ExtractorCache => ({
  warmStart: new Map(),
  entries: new Map(),
});

/**
 * Returns the extractor of each feature. One whose inputs are unchanged comes from `cache` with its
 * identity, by which `predictCorpus` reuses its values.
 */
export function fitExtractors(
  corpus: Corpus,
  inputs: ExtractorInputs,
  cache = createExtractorCache(),
): Extractors {
  const { examples, ownExamples = [], interests = '', scorer } = inputs;
  const { linkFeatures = [], corrections = [] } = inputs;
  const { lsaModel, rows } = corpus;
  const extractors: Extractors = {};
  const termMask = getTermMask(lsaModel, inputs.removedBeliefs ?? []);
  function addExtractor(name: InputName, ownInput: unknown, create: () => FeatureExtractor): void {
    const mask = UNMASKED_INPUTS.includes(name) ? undefined : termMask;
    const input = [ownInput, mask];
    let entry = cache.entries.get(name);
    if (
      !entry ||
      rows.length > (1 + REFIT_GROWTH_FRACTION) * entry.rowCount ||
      !isEqual(entry.input, input)
    ) {
      const extract = create();
      const extractor: FeatureExtractor = mask ? (features) => extract(mask(features)) : extract;
      entry = { input, rowCount: rows.length, extractor };
      cache.entries.set(name, entry);
    }
    extractors[name] = entry.extractor;
  }

  if (ownExamples.length > 0) {
    addExtractor('ownSimilarity', ownExamples, () =>
      memoizeExtractor(fitScoreExtractor(corpus, ownExamples)),
    );
  }
  // The own papers are the prior of the text score, and not among its examples, so that no number
  // of them outweighs an interest or a mark.
  const { ownSimilarity } = extractors;
  const interestLines = splitInterests(interests);
  const hasTextExamples = examples.length + interestLines.length > 0;
  if (hasTextExamples || ownSimilarity) {
    addExtractor('text', [examples, interests, scorer, ownSimilarity], () =>
      fitScoreExtractor(corpus, examples, {
        ...{ scorer, interests, warmStart: cache.warmStart },
        getPriorScore: ownSimilarity && ((features) => Math.sinh(ownSimilarity(features))),
      }),
    );
  }
  if (hasTextExamples) {
    const bayesExamples = selectCompleteBatches(examples);
    // The key omits the weights, which decay a little with every mark.
    const labels = bayesExamples.map(({ row, isPositive }) => (isPositive ? row : ~row));
    addExtractor('bayes', [labels, interests], () =>
      fitScoreExtractor(corpus, bayesExamples, { scorer: 'bayes', interests }),
    );
  }
  if (interestLines.length > 0) {
    const matchers = interestLines.map((line) => createPhraseMatchExtractor(lsaModel, line));
    addExtractor('interest', interestLines, () => createBestMatchExtractor(matchers, 'strength'));
    addExtractor('interestIndex', interestLines, () => createBestMatchExtractor(matchers, 'index'));
  }
  if (corrections.length > 0) {
    addExtractor('correction', corrections, () => {
      const matchers = corrections.map((correction) => createMatchExtractor(lsaModel, correction));
      return (features) => sumBy(corrections, ({ logOdds }, i) => logOdds * matchers[i](features));
    });
  }
  const fullLength = estimateFullLength(corpus);
  if (fullLength > 0)
    addExtractor('shortAbstract', fullLength, () => createShortAbstractExtractor(fullLength));
  for (const name of LINK_FEATURE_NAMES) {
    const hashes = Int32Array.from(
      linkFeatures.flatMap((feature) => (feature.name === name ? [...feature.hashes] : [])),
    );
    if (hashes.length > 0) addExtractor(name, hashes, () => createLinkExtractor(hashes));
  }
  return extractors;
}

export function extractFeatureValues(extractors: Extractors, features: Features): InputValues {
  return mapValues(extractors, (extractor) => extractor?.(features));
}

/**
 * Fits an extractor of asinh(z-score). The transform is logarithmic for high scores, because the
 * z-scores of positives grow as the positive rate falls.
 */
function fitScoreExtractor(
  corpus: Corpus,
  examples: Example[],
  options?: TrainingOptions,
): FeatureExtractor {
  const { scoreFeatures } = trainModel(corpus, examples, options);
  return (features) => Math.asinh(scoreFeatures(features));
}

/**
 * Returns `examples` without the last, incomplete batch, which is under a ninth of them. Naive
 * Bayes has a small weight, so it is refitted once per batch and not after every mark.
 */
function selectCompleteBatches(examples: Example[]): Example[] {
  const batchSize = 2 ** Math.max(0, Math.floor(Math.log2(examples.length / MIN_BATCH_COUNT)));
  return examples.slice(0, examples.length - (examples.length % batchSize));
}

function createBestMatchExtractor(
  matchers: FeatureExtractor[],
  field: 'strength' | 'index',
): FeatureExtractor {
  return (features) => {
    const strengths = matchers.map((matchPhrase) => matchPhrase(features));
    const strength = Math.max(...strengths);
    return field === 'strength' ? strength : strengths.indexOf(strength);
  };
}

function memoizeExtractor(extractor: FeatureExtractor): FeatureExtractor {
  const values = new WeakMap<Features, number>();
  return (features) => {
    let value = values.get(features);
    if (value === undefined) values.set(features, (value = extractor(features)));
    return value;
  };
}
