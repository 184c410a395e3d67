import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseSavedFeed } from '@/lib/formats/feed/saved-feed';
import { getAbstractText } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { getSharedPath } from '@/tests/support/shared-data';

const hasFeeds = existsSync(getSharedPath('feeds'));
const readSharedFile = (...parts) => readFileSync(getSharedPath('feeds', ...parts), 'utf8');
const expectations = hasFeeds ? Object.entries(JSON.parse(readSharedFile('expected.json'))) : [];
const ERROR_MESSAGES = {
  'aps-error-not-a-feed.xml': 'error reply',
  'arxiv-api-error.xml': 'arXiv reported an error',
};

/** The DOI that an arXiv item states is its journal version's. */
function getStatedDoi({ source, ids, otherVersions }) {
  const doi = source === 'arxiv' ? otherVersions?.[0].replace('doi:', '') : ids.doi;
  return doi?.toLowerCase() ?? null;
}

describe.runIf(hasFeeds)('real feeds', () => {
  test.each(Object.entries(ERROR_MESSAGES))('%s is rejected', (name, message) => {
    expect(() => parseSavedFeed(readSharedFile('files', name))).toThrow(message);
  });

  test.each(expectations.filter(([name]) => !ERROR_MESSAGES[name]))('%s', (name, expected) => {
    const { records, invalidItemCount } = parseSavedFeed(readSharedFile('files', name));
    const [first = null] = records.map((record) => ({
      title: toPlainText(record.title),
      doi: getStatedDoi(record),
      firstAuthorFamily: record.authors[0]?.family,
      hasAbstract: record.abstract.length > 0,
    }));
    expect([records.length, invalidItemCount]).toEqual([expected.items, 0]);
    expect(first).toEqual(
      expected.first && { ...expected.first, doi: expected.first.doi?.toLowerCase() ?? null },
    );
    for (const record of records) {
      expect(getAbstractText(record)).not.toMatch(
        /^abstract\b|Volume \d+, Issue|Published online|Author\(s\)|PMID:|<\/\w+>/i,
      );
      const people = record.authors.filter(({ group }) => !group);
      expect(JSON.stringify(people)).not.toMatch(/Universit|Department|Institute/);
    }
  });
});
