import { getIssns } from '../fake-server';

export const createJournalFeed = (journal) => ({
  kind: 'journal',
  title: journal.title,
  nlmId: journal.nlmId,
  issns: getIssns(journal),
});

export const createCrossrefFeed = (journal) => ({
  kind: 'crossref',
  title: journal.title,
  issns: getIssns(journal),
});

export const createSearchFeed = (query, kind = 'search') => ({ kind, title: query, query });

export const createPreprintFeed = (subject = 'neuroscience', server = 'biorxiv') => ({
  kind: 'preprints',
  title: `${server}: ${subject}`,
  server,
  subject,
});

export const createArxivFeed = (terms = 'q-bio.NC', scope = 'category') => ({
  kind: 'arxiv',
  title: `arXiv: ${terms}`,
  scope,
  terms,
});

/** `fakeFeed` is the result of `fakeServer.publishers.addFeed`. */
export const createPublisherFeed = ({ url, journal }, issns = []) => ({
  kind: 'publisher',
  title: journal.title,
  url,
  issns,
});
