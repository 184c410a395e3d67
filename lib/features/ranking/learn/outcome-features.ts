import type { Features } from './corpus';
import type { Extractors } from './extractors';
import type { LabeledImpression } from './outcomes';
import { INPUT_NAMES, type InputName, type InputValues, type Outcome } from './stacked-model';

/** The inputs whose current value depends on the article's own label. */
const LABEL_DEPENDENT_INPUTS: InputName[] = ['text', 'bayes', 'citesLiked'];
/**
 * The inputs that are always recomputed, so that an edited line of interests is weighted by the
 * marks on its own matches, and not by those of the line that it replaced.
 */
const INTEREST_INPUTS: InputName[] = ['interest', 'interestIndex'];

/**
 * Returns the training samples of the stacked model. An impression from release 2.0 has only the
 * text score, so its other inputs are the current ones, except those that would leak the label.
 */
export function toOutcomes(
  impressions: LabeledImpression[],
  extractors: Extractors,
  rows: Features[],
): Outcome[] {
  const createReader =
    (names: InputName[]) =>
    (id: number): InputValues =>
      Object.fromEntries(
        names.map((name) => [
          name,
          id in rows ? Math.fround(extractors[name]?.(rows[id]) ?? 0) : 0,
        ]),
      );
  const readInterestInputs = createReader(INTEREST_INPUTS);
  const readLabelFreeInputs = createReader(
    INPUT_NAMES.filter((name) => !LABEL_DEPENDENT_INPUTS.includes(name)),
  );
  return impressions.map(({ id, features, score = 0, isPositive, weight }) => ({
    features: features
      ? { ...features, ...readInterestInputs(id) }
      : { ...readLabelFreeInputs(id), text: Math.asinh(score), bayes: Math.asinh(score) },
    isPositive,
    weight,
  }));
}
