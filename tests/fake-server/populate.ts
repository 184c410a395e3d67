import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { countBy } from 'es-toolkit';
import { addDays } from '@/lib/model/time/days';
import { JOURNALS } from './synthetic/journals';
import { SUBJECTS } from './synthetic/subjects';
import type { FakeJournal } from './pubmed/paper';
import { STARTER_JOURNALS, type FakeServer } from './fake-server';

/** The number of past days over which records are distributed. */
const HISTORY_DAYS = 28;
const MAX_FOLLOWED_JOURNALS = 20;

/**
 * Adds `HISTORY_DAYS` days of synthetic articles to every service. Returns the journals to follow
 * initially.
 */
export function populateWithSyntheticData({
  pubmed,
  arxiv,
  biorxiv,
  crossref,
  clock,
}: FakeServer): FakeJournal[] {
  const recentPapers = pubmed.addMany(300, { days: HISTORY_DAYS });
  pubmed.addMany(15, { days: 5, aheadOfPrint: true });
  pubmed.addNotice(recentPapers[20].pmid, 'retraction');
  pubmed.addNotice(recentPapers[45].pmid, 'erratum');
  for (const journal of STARTER_JOURNALS) pubmed.addMany(12, { days: HISTORY_DAYS, journal });
  for (let daysAgo = 0; daysAgo < HISTORY_DAYS; daysAgo++) {
    const date = addDays(clock.getToday(), -daysAgo);
    biorxiv.add({ date, category: SUBJECTS[daysAgo % SUBJECTS.length].category });
    biorxiv.add({ date, category: 'neurology', server: 'medRxiv' });
    arxiv.add({ modifiedOn: date });
    arxiv.add({ modifiedOn: date, categories: ['physics.optics', 'cs.LG'], subject: 'optics' });
    crossref.add({ createdOn: date, subject: 'plants' });
  }
  return JOURNALS;
}

/**
 * Loads the plain or gzipped PubMed XML files under `directory`. Returns the journals with the most
 * records.
 */
export function populateFromDirectory({ pubmed }: FakeServer, directory: string): FakeJournal[] {
  const fileNames = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  const documents = fileNames
    .filter((fileName) => /\.xml(\.gz)?$/i.test(fileName))
    .sort()
    .map((fileName) => {
      const bytes = readFileSync(join(directory, fileName));
      return (/\.gz$/i.test(fileName) ? gunzipSync(bytes) : bytes).toString();
    });
  const records = pubmed.addXml(documents, (index) => index % HISTORY_DAYS);
  const recordCounts = countBy(records, ({ journal }) => journal?.nlmId ?? '');
  const journals = [...pubmed.journals.values()].filter(({ nlmId }) => nlmId in recordCounts);
  if (journals.length === 0)
    throw new Error(`${directory} holds no journal articles in PubMed XML.`);
  const followedJournals = journals
    .sort((a, b) => recordCounts[b.nlmId] - recordCounts[a.nlmId])
    .slice(0, MAX_FOLLOWED_JOURNALS);
  // The first scan of all PubMed reads only yesterday, and expects thousands of records in it.
  const followedIds = new Set(followedJournals.map(({ nlmId }) => nlmId));
  pubmed.addXml(
    records.flatMap(({ journal, xml }) => (followedIds.has(journal?.nlmId ?? '') ? [] : xml)),
    () => 1,
  );
  return followedJournals;
}
