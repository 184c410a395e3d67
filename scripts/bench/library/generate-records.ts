import { countBy, memoize, once, sortBy, uniq, uniqBy } from 'es-toolkit';
import { toPmidAlias } from '@/lib/model/aliases';
import {
  getAbstractText,
  type ArticleRecord,
  type Author,
  type Journal,
} from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { addDays } from '@/lib/model/time/days';
import { toLocalDate } from '@/lib/model/time/local-date';
import { createSeededRandom, hashToUnitInterval } from '@/lib/text/seeded-random';
import { generateRecords, readRealRecords } from '@/tests/browser/support/seed-library';
import { FakeServer } from '@/tests/fake-server';
import { hasSharedData } from '@/tests/support/shared-data';

export const ARTICLES_PER_DAY = 300;
const JOURNAL_COUNT = 60;
/** The PMID of the record with age rank 0. Older records have lower PMIDs. */
const NEWEST_PMID = 70_000_000;
/** The maximum distance, in the corpus sorted by subject, between the donors of one record. */
const MAX_DONOR_DISTANCE = 60;
/** Words that occur at most this often in the corpus are rare. */
const MAX_RARE_COUNT = 2;
/** The fraction of rare words that get a suffix, so that the vocabulary grows with the library. */
const RARE_WORD_MUTATION_RATE = 0.3;
/** The fraction of references that cite an older generated record. */
const INTERNAL_REFERENCE_RATE = 0.05;
const WORD_PATTERN = /[a-z]{6,}/g;

/** For each topic, the pattern that matches the articles that the simulated user likes. */
export const LIKED_PATTERNS = hasSharedData
  ? [/microglia|neuroinflamm/i, /photon|laser/i, /metasta|carcinoma/i]
  : [/circadian|hippocamp/i, /microscop|photon/i, /melanoma|metasta/i];

export type FollowedJournal = Required<Journal>;

interface Corpus {
  donors: { record: ArticleRecord; sentences: string[] }[];
  journals: FollowedJournal[];
  wordCounts: Record<string, number>;
}

export const getSearchableText = (record: ArticleRecord): string =>
  `${toPlainText(record.title)} ${getAbstractText(record)}`;

/** Returns the real corpus if it is available, otherwise synthetic records. */
const loadCorpus = once((): Corpus => {
  const records = sortBy(
    hasSharedData ? readRealRecords() : generateRecords(new FakeServer(), 7000, 1),
    [
      (record) => LIKED_PATTERNS.findIndex((pattern) => pattern.test(getSearchableText(record))),
      ({ journal }) => journal?.title ?? '',
    ],
  ).filter(({ form, noticeOf }) => form === 'article' && !noticeOf);
  const journals = records.flatMap(({ journal }) =>
    journal?.nlmId && journal.abbreviation ? (journal as FollowedJournal) : [],
  );
  const recordCounts = countBy(journals, ({ nlmId }) => nlmId);
  return {
    donors: records.map((record) => ({
      record,
      sentences: getAbstractText(record).split(/(?<=\.) (?=[A-Z])/),
    })),
    journals: uniqBy(journals, ({ nlmId }) => nlmId)
      .sort((a, b) => recordCounts[b.nlmId] - recordCounts[a.nlmId])
      .slice(0, JOURNAL_COUNT),
    wordCounts: countBy(
      records.flatMap((record) => getSearchableText(record).match(WORD_PATTERN) ?? []),
      (word) => word,
    ),
  };
});

export const listJournals = (): FollowedJournal[] => loadCorpus().journals;

/** Returns the number of days before today on which the record with `ageRank` arrived. */
export const getAgeDays = (ageRank: number): number => Math.floor(ageRank / ARTICLES_PER_DAY) + 1;

/**
 * Returns a record of an unbounded stream, in which `ageRank` 0 is yesterday's last record and
 * negative ranks are today's. Each record recombines the title, sentences and authors of several
 * corpus records on one subject, so that no two are duplicates.
 */
export function generateRecord(seed: number, ageRank: number): ArticleRecord {
  const { donors, journals, wordCounts } = loadCorpus();
  const random = createSeededRandom(hashToUnitInterval(seed, ageRank) * 2 ** 32);
  const pickItem = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const baseIndex = Math.floor(random() * donors.length);
  const neighbors = donors.slice(
    Math.max(0, baseIndex - MAX_DONOR_DISTANCE),
    baseIndex + MAX_DONOR_DISTANCE,
  );
  const { record: base, sentences } = donors[baseIndex];
  const sources = [donors[baseIndex], ...Array.from({ length: 3 }, () => pickItem(neighbors))];

  const generateSuffix = memoize<(word: string) => string>(() =>
    random() < RARE_WORD_MUTATION_RATE ? pickItem([...'bdgklmnprt']) + pickItem([...'aiou']) : '',
  );
  const mutateRareWords = (text: string): string =>
    text.replace(WORD_PATTERN, (word) =>
      wordCounts[word] <= MAX_RARE_COUNT ? word + generateSuffix(word) : word,
    );
  const titleWords = sources.flatMap(({ record }, part) => {
    const words = toPlainText(record.title).split(' ');
    const partLength = words.length / sources.length;
    return words.slice(Math.round(part * partLength), Math.round((part + 1) * partLength));
  });
  const abstractSentences = uniq(sentences.map(() => pickItem(pickItem(sources).sentences)));
  const generateAuthor = (author: Author): Author => {
    const donorAuthor = pickItem(pickItem(neighbors).record.authors) ?? author;
    return 'family' in author && 'family' in donorAuthor && random() < 0.7
      ? { ...author, family: donorAuthor.family }
      : author;
  };

  const pmid = NEWEST_PMID - ageRank;
  const createdOn = addDays(toLocalDate(Date.now()), -getAgeDays(ageRank));
  const [year, month] = createdOn.split('-').map(Number);
  return {
    source: 'pubmed',
    form: 'article',
    kind: base.kind,
    ids: { pmid: String(pmid), doi: `10.5555/bench.${Math.floor(random() * 1e6)}.${pmid}` },
    title: [mutateRareWords(titleWords.join(' '))],
    abstract:
      base.abstract.length > 0 ? [{ text: [mutateRareWords(abstractSentences.join(' '))] }] : [],
    authors: base.authors.map(generateAuthor),
    lastAuthorAffiliation: base.lastAuthorAffiliation,
    keywords: pickItem(sources).record.keywords,
    mesh: pickItem(sources).record.mesh,
    journal: journals.find(({ nlmId }) => nlmId === base.journal?.nlmId) ?? pickItem(journals),
    volume: String(year - 1980),
    issue: String(month),
    pages: String(pmid % 1_000_000),
    year,
    month,
    language: 'eng',
    createdOn,
    references: uniq(
      base.references.map((alias) =>
        random() < INTERNAL_REFERENCE_RATE
          ? toPmidAlias(String(pmid - Math.ceil(random() * 100_000)))
          : alias,
      ),
    ),
  };
}
