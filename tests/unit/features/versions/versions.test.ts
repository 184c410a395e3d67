import { beforeEach, describe, expect, test } from 'vitest';
import { setFlag } from '@/lib/db/annotations';
import { saveArticles } from '@/lib/db/articles';
import { followFeeds } from '@/lib/db/feeds';
import { putMarks } from '@/lib/db/marks';
import { getOtherVersions } from '@/lib/db/statuses';
import {
  getCitingRecommendations,
  updateCitingArticles,
} from '@/lib/features/cites-yours/citing-articles';
import {
  lookUpMissingIdentifiers,
  requestDoiLookup,
  requestIdentifierLookup,
} from '@/lib/features/cites-yours/identifier-lookup';
import { createLikedLinkFinder } from '@/lib/features/cites-yours/liked-index';
import { updateLikedIndex } from '@/lib/features/cites-yours/update-liked-index';
import { citationLookupEnabledStore } from '@/lib/features/cites-yours/weekly-state';
import { composeInbox } from '@/lib/features/inbox/compose';
import { readInboxSources } from '@/lib/features/inbox/sources';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { getGroupedIds } from '@/lib/model/inbox';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { JOURNALS } from '@/tests/fake-server';
import { createJournalFeed } from '@/tests/support/feeds';
import { advanceDays, getStoredArticles, setUpFetchFixture } from '@/tests/support/fetch-fixture';
import { exportText, importText } from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';

const TITLE = 'Burrow depth sets the duration of winter sleep';
const ABSTRACT = `Small rodents survive frost by entering torpor, but the cues that end each bout are
  unknown. We recorded body temperature, breathing and brain activity in forty animals housed in
  artificial tunnels. Deeper chambers lengthened sleep and delayed arousal, independently of light.
  Soil humidity explained the remaining variation between colonies.`;
const OTHER_ABSTRACT = `Small rodents survive frost by entering torpor. Here we sequenced liver and
  muscle from hibernating litters, and found that fatty acid enzymes switch isoforms within hours.
  Blocking the splicing factor abolished weight recovery during spring feeding.`;
const createAuthors = (names) => names.split(' ').map((family) => ({ family, given: 'O' }));
const AUTHORS = createAuthors('Tarwick Brell Dunn Salk');
const createPreprint = (overrides?) =>
  createRecord({
    ...{ source: 'biorxiv', form: 'preprint', ids: { doi: '10.1101/1' } },
    ...{ title: TITLE, abstract: ABSTRACT, authors: AUTHORS, ...overrides },
  });
const createJournalVersion = (overrides?) =>
  createRecord({
    ...{ ids: { pmid: '7', doi: '10.5555/final' }, title: `${TITLE} in mice` },
    ...{ abstract: ABSTRACT, authors: AUTHORS, ...overrides },
  });

let fakeServer, feedId;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
  feedId = (await followFeeds([createJournalFeed(JOURNALS[0])]))[0].feed.id;
});

const saveRecord = async (record, feedIds = [feedId]) =>
  (await saveArticles([{ record, feedIds }]))[0];
const likeArticle = (articleId) =>
  putMarks([{ topicId: 'main', articleId, verdict: 'interesting', markedAt: 1, how: 'single' }]);

/** Returns the IDs of the articles that are listed or held back, as opposed to moved to Older. */
async function getOfferedIds(topic = DEFAULT_TOPIC) {
  await updateCitingArticles();
  const sources = await readInboxSources(topic);
  const { inbox, heldBack } = composeInbox({
    ...sources,
    recommendations: await getCitingRecommendations(),
  });
  return [...inbox.ids, ...getGroupedIds(inbox), ...heldBack.ids].sort();
}

async function getCitingIds() {
  await updateCitingArticles();
  return (await getCitingRecommendations()).map(({ id }) => id);
}

describe('probable journal versions', () => {
  test.each([
    ['a longer title', {}],
    ['a changed start of the title', { title: 'Chamber depth determines the duration of sleep' }],
    ['swapped and added authors', { authors: createAuthors('Brell Tarwick Dunn Fen Salk') }],
    ['an edited abstract', { abstract: `${ABSTRACT.replace('forty', 'sixty')} Pups did not.` }],
  ])('a version with %s is not offered, and is not cited instead', async (_, overrides) => {
    const preprintId = await saveRecord(createPreprint());
    await likeArticle(preprintId);
    await getOfferedIds();
    const id = await saveRecord(createJournalVersion(overrides));
    expect(await getOfferedIds()).toEqual([]);
    expect((await getOtherVersions('main', [id])).get(id)).toMatchObject([
      { version: { id: preprintId }, isProbable: true, mark: { verdict: 'interesting' } },
    ]);
    expect(await exportText(BIBTEX_FORMAT, { ids: [preprintId] })).toContain('10.1101/1');
  });

  test.each([
    ['another abstract', { abstract: OTHER_ABSTRACT }],
    ['no abstract', { abstract: [] }],
    ['other authors', { authors: createAuthors('Tarwick Brell Fen Quill Vask Okoro') }],
    ['another preprint', { otherVersions: ['doi:10.1101/2'] }],
  ])('an article with %s is offered', async (_, overrides) => {
    await likeArticle(await saveRecord(createPreprint()));
    const id = await saveRecord(createJournalVersion(overrides));
    expect(await getOfferedIds()).toEqual([id]);
  });

  test.each([
    ['doi:10.5555/final', [{ isProbable: false }]],
    ['doi:10.5555/other', undefined],
  ])('a reported link to %s replaces the probable one', async (alias, expected) => {
    const id = await saveRecord(createJournalVersion());
    await saveRecord(createPreprint());
    expect(await getOfferedIds()).toEqual([id]);
    await saveRecord(createPreprint({ otherVersions: [alias] }));
    await getOfferedIds();
    const versions = (await getOtherVersions('main', [id])).get(id);
    expect(versions?.map(({ isProbable }) => ({ isProbable }))).toEqual(expected);
  });
});

describe('citations', () => {
  const linkedPreprint = createPreprint({ otherVersions: ['doi:10.5555/final'] });

  test.each([
    ['an unstored journal version', [linkedPreprint], 'doi:10.5555/final'],
    ['a stored journal version', [linkedPreprint, createJournalVersion()], 'pmid:7'],
    ['a probable journal version', [createPreprint(), createJournalVersion()], 'pmid:7'],
    ['the preprint', [createJournalVersion(), linkedPreprint], 'doi:10.1101/1'],
  ])('reports a citation of %s of an own paper', async (_, records, alias) => {
    const [ownId] = await saveArticles(records.map((record) => ({ record })));
    await setFlag('authored', [ownId]);
    await getOfferedIds();
    const id = await saveRecord(createRecord({ references: [alias] }));
    expect(await getCitingIds()).toEqual([id]);
  });

  test('does not report a journal version or a notice as citing its subject', async () => {
    await setFlag('watched', [await saveRecord(linkedPreprint)]);
    const references = ['doi:10.1101/1'];
    await saveRecord(createJournalVersion({ references }));
    const noticeOf = [{ type: 'erratum', ids: { pmid: '7' } }];
    await saveRecord(createRecord({ kind: 'correction', noticeOf, references }));
    expect(await getCitingIds()).toEqual([]);
  });

  test('reports a citation by PMID of an own preprint’s unstored journal version', async () => {
    const { pmid } = fakeServer.pubmed.add({ doi: '10.5555/final' });
    await setFlag('authored', [await saveRecord(linkedPreprint, [])]);
    const id = await saveRecord(createRecord({ references: [`pmid:${pmid}`] }));
    await lookUpMissingIdentifiers();
    expect(await getCitingIds()).toEqual([id]);
  });

  test.each([
    ['on request', () => requestIdentifierLookup([1])],
    ['on watching it', () => requestDoiLookup([1])],
    ['with the weekly lookup', () => citationLookupEnabledStore.set(true)],
  ])('finds the PMID of a watched DOI only %s, and retries weekly', async (_, permitLookup) => {
    await importText(`@article{a, title={${TITLE}}, doi={10.5555/final}}`);
    await setFlag('watched', [1]);
    await lookUpMissingIdentifiers();
    expect(fakeServer.log).toEqual([]);
    await permitLookup();
    expect(await lookUpMissingIdentifiers()).toBe(false);
    const { pmid } = fakeServer.pubmed.add({ doi: '10.5555/final', title: TITLE });
    const id = await saveRecord(createRecord({ references: [`pmid:${pmid}`] }));
    expect(await lookUpMissingIdentifiers()).toBe(false);
    await advanceDays(7);
    expect(await lookUpMissingIdentifiers()).toBe(true);
    expect(await getCitingIds()).toEqual([id]);
  });

  test('sends no title words for watching an entry without a DOI', async () => {
    await importText(`@article{a, title={${TITLE}}, journal={Submitted}, year=2020}`);
    await setFlag('watched', [1]);
    await requestDoiLookup([1]);
    await lookUpMissingIdentifiers();
    expect(fakeServer.log).toEqual([]);
    await requestIdentifierLookup([1]);
    await lookUpMissingIdentifiers();
    expect(fakeServer.log).not.toEqual([]);
  });

  test('offers a citing article of a hidden type, or whose preprint is marked', async () => {
    await setFlag('watched', [await saveRecord(createRecord({ ids: { pmid: '5' } }), [])]);
    await likeArticle(await saveRecord(linkedPreprint));
    const references = ['pmid:5'];
    const ids = [
      await saveRecord(createJournalVersion({ references })),
      await saveRecord(createRecord({ kind: 'review', references })),
    ];
    await saveRecord(createRecord({ kind: 'review' }));
    expect(await getOfferedIds({ ...DEFAULT_TOPIC, hiddenKinds: ['review'] })).toEqual(ids);
  });

  test('counts a citation of a version that a liked article gained after its mark', async () => {
    const preprintId = await saveRecord(linkedPreprint);
    await likeArticle(preprintId);
    await updateLikedIndex('main');
    await saveRecord(createJournalVersion());
    await saveRecord(createRecord({ references: ['pmid:7'] }));
    const findLinks = createLikedLinkFinder(await updateLikedIndex('main'));
    expect(findLinks((await getStoredArticles()).at(-1)).citedIds).toEqual([preprintId]);
  });
});
