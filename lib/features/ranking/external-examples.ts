import { compact, uniqBy } from 'es-toolkit';
import { getArticlesByAlias } from '@/lib/db/articles';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import { getIdentifierAliases } from '@/lib/model/aliases';
import type { LabeledPapers, PaperText } from '@/lib/model/labeled-paper';
import { isJudged, type Mark } from '@/lib/model/mark';
import type { ExampleSet } from '@/lib/worker/contributions';
import { extractFeatures, type Features } from './learn/corpus';
import { countTerms } from './learn/terms';
import type { ExternalLabel } from './learn/training-set';
import type { StoredCorpus } from './working-corpus';

export interface ExternalExamples {
  /** The input corpus, with a row for each labeled paper after those of the articles. */
  corpus: StoredCorpus;
  /** Omits the papers that the user has rated or deleted. */
  labels: (ExternalLabel & { paper: PaperText })[];
  /** The IDs of the stored articles that are among the labeled papers. */
  articleIds: Set<number>;
}

interface PreparedPaper {
  paper: PaperText;
  isPositive: boolean;
  features: Features;
}

/** The features of each set's papers, which are valid for one LSA model. */
const featureCache = new WeakMap<LabeledPapers, { lsaModelId: string; papers: PreparedPaper[] }>();
/** The stored article of each alias in a set, which is valid until an article changes. */
const matchCache = new WeakMap<LabeledPapers, { logPosition: number; ids: Map<string, number> }>();

/** Appends the papers of `sets` to `corpus`. A paper in several sets has its label in the last. */
export async function appendExternalExamples(
  corpus: StoredCorpus,
  sets: ExampleSet[],
  marks: readonly Pick<Mark, 'articleId' | 'verdict'>[],
  deletedIds: Set<number>,
): Promise<ExternalExamples> {
  if (sets.length === 0) return { corpus, labels: [], articleIds: new Set() };
  const idMaps = await Promise.all(sets.map(({ papers }) => matchArticles(papers)));
  const papers = uniqBy(
    sets
      .toReversed()
      .flatMap(({ papers, priorMarkCount }) =>
        preparePapers(papers, corpus).map((paper) => ({ ...paper, priorMarkCount })),
      ),
    ({ paper }) => getIdentifierAliases(paper).at(0) ?? paper.title,
  );
  const articleIds = papers.map(({ paper }) =>
    getIdentifierAliases(paper)
      .flatMap((alias) => compact(idMaps.map((ids) => ids.get(alias))))
      .at(0),
  );
  const overriddenIds = deletedIds.union(
    new Set<number | undefined>(
      marks.filter(({ verdict }) => isJudged(verdict)).map(({ articleId }) => articleId),
    ),
  );
  return {
    corpus: { ...corpus, rows: corpus.rows.concat(papers.map(({ features }) => features)) },
    labels: papers
      .map(({ paper, isPositive, priorMarkCount }, index) => ({
        row: corpus.rows.length + index,
        isPositive,
        priorMarkCount,
        paper,
      }))
      .filter((_, index) => !overriddenIds.has(articleIds[index])),
    articleIds: new Set(compact(articleIds)),
  };
}

function preparePapers(set: LabeledPapers, { lsaModel }: StoredCorpus): PreparedPaper[] {
  const cacheEntry = featureCache.get(set);
  if (cacheEntry?.lsaModelId === lsaModel.id) return cacheEntry.papers;
  const texts = [...set.liked, ...set.boring];
  const papers = extractFeatures(
    lsaModel,
    texts.map((text) => countTerms(text)),
  ).map((features, index) => ({
    paper: texts[index],
    isPositive: index < set.liked.length,
    features,
  }));
  featureCache.set(set, { lsaModelId: lsaModel.id, papers });
  return papers;
}

async function matchArticles(set: LabeledPapers): Promise<Map<string, number>> {
  const logPosition = await getLogPosition();
  const cacheEntry = matchCache.get(set);
  if (cacheEntry?.logPosition === logPosition) return cacheEntry.ids;
  const articles = await getArticlesByAlias(
    [...set.liked, ...set.boring].flatMap(getIdentifierAliases),
  );
  const ids = new Map(articles.flatMap(({ id, aliases }) => aliases.map((alias) => [alias, id])));
  matchCache.set(set, { logPosition, ids });
  return ids;
}
