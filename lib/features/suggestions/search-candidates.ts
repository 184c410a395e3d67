import { countBy, intersection, maxBy, orderBy } from 'es-toolkit';
import { countPhrases, type PhraseStats } from '@/lib/text/phrases';
import type { Article } from '@/lib/model/article';
import { createFollowSuggestion, sumSignalWeights } from './candidates';
import type { FollowSuggestion, InterestSignal } from './suggestion';

/** Minimum signal strength for suggesting a search, in likes. */
const MIN_SEARCH_STRENGTH = 4;
/**
 * Minimum ratio of a phrase's document frequency in the signal articles to that in the background
 * articles.
 */
const MIN_LIFT = 5;
/** Minimum number of background articles needed to estimate lift. */
const MIN_BACKGROUND_COUNT = 50;

interface PhraseCandidate {
  phrase: PhraseStats;
  signals: InterestSignal[];
}

/**
 * Returns searches for phrases with high lift over `backgroundArticles`. Selects greedily, so that
 * each covers mostly uncovered `signals`.
 */
export function findSearchCandidates(
  signals: InterestSignal[],
  backgroundArticles: Article[],
): FollowSuggestion[] {
  if (backgroundArticles.length < MIN_BACKGROUND_COUNT) return [];
  const candidates = collectPhraseCandidates(signals, backgroundArticles);
  const computeLift = ({ phrase, signals: { length } }: PhraseCandidate): number =>
    length / signals.length / ((phrase.articleCount - length + 1) / backgroundArticles.length);
  const computeScore = (candidate: PhraseCandidate): number =>
    sumSignalWeights(candidate.signals) *
    Math.log(computeLift(candidate)) *
    Math.sqrt(candidate.phrase.terms.length);
  const highLiftCandidates = candidates.filter((candidate) => computeLift(candidate) >= MIN_LIFT);
  const coveredSignals = new Set<InterestSignal>();
  return orderBy(highLiftCandidates, [computeScore], ['desc']).flatMap((candidate) => {
    const uncoveredSignals = candidate.signals.filter((signal) => !coveredSignals.has(signal));
    if (
      sumSignalWeights(uncoveredSignals) < MIN_SEARCH_STRENGTH ||
      2 * uncoveredSignals.length < candidate.signals.length
    )
      return [];
    for (const signal of candidate.signals) coveredSignals.add(signal);
    const cooccurringCandidate = findCooccurringCandidate(candidate, candidates);
    const searchTerms = [candidate, cooccurringCandidate ?? []]
      .flat()
      .map(({ phrase }) => getMostFrequentSpelling(phrase));
    const query = searchTerms.map((term) => `"${term}"[tiab]`).join(' AND ');
    const title = searchTerms.join(' and ');
    const terms = searchTerms.map((term) => `"${term}"`).join(' AND ');
    return createFollowSuggestion(
      { kind: 'search', title, query },
      (cooccurringCandidate ?? candidate).signals,
      { kind: 'arxiv', scope: 'search', title, terms },
    );
  });
}

/**
 * Retains phrases that occur in both titles and keywords, which indicates a subject term that a
 * search can match.
 */
function collectPhraseCandidates(
  signals: InterestSignal[],
  backgroundArticles: Article[],
): PhraseCandidate[] {
  const phrases = countPhrases([...signals.map(({ article }) => article), ...backgroundArticles]);
  const signalsByPhrase = new Map<PhraseStats, InterestSignal[]>();
  signals.forEach((signal, index) => {
    for (const phrase of phrases[index].keys()) {
      if (!signalsByPhrase.get(phrase)?.push(signal)) signalsByPhrase.set(phrase, [signal]);
    }
  });
  return [...signalsByPhrase]
    .map(([phrase, phraseSignals]) => ({ phrase, signals: phraseSignals }))
    .filter(({ phrase }) => phrase.heading && phrase.titleSpellings.length > 0)
    .filter((candidate) => sumSignalWeights(candidate.signals) >= MIN_SEARCH_STRENGTH);
}

/**
 * For a single-word `phrase` such as "blood", which is too broad for PubMed, returns a phrase that
 * co-occurs in more than half of its `signals`.
 */
function findCooccurringCandidate(
  { phrase, signals }: PhraseCandidate,
  candidates: PhraseCandidate[],
): PhraseCandidate | undefined {
  if (phrase.terms.length > 1) return undefined;
  const cooccurringCandidates = candidates
    .filter((otherCandidate) => !otherCandidate.phrase.terms.includes(phrase.terms[0]))
    .map((otherCandidate) => ({
      ...otherCandidate,
      signals: intersection(otherCandidate.signals, signals),
    }))
    .filter((otherCandidate) => 2 * otherCandidate.signals.length > signals.length);
  return maxBy(cooccurringCandidates, (otherCandidate) => otherCandidate.signals.length);
}

/**
 * Returns the most frequent spelling in `inTitles` with PubMed query syntax removed, because titles
 * are untrusted input.
 */
function getMostFrequentSpelling({ titleSpellings }: PhraseStats): string {
  const counts = countBy(titleSpellings, (spelling) => spelling.toLowerCase());
  const [mostFrequentSpelling = ''] = maxBy(Object.entries(counts), ([, count]) => count) ?? [];
  return mostFrequentSpelling.replace(/[^\p{L}\p{N}'’-]+/gu, ' ');
}
