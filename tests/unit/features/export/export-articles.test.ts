import { beforeEach, expect, it } from 'vitest';
import { saveNote, setFlag, setTag, getFlaggedIds } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { exportArticles } from '@/lib/features/export/export-articles';
import { flagAsDownloaded } from '@/lib/features/export/exported-flag';
import { getPicks } from '@/lib/features/export/picks';
import { exportPreferencesSetting } from '@/lib/features/export/preferences';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { createFallbackClaim } from '@/lib/model/citation-key';
import { createClaim } from '@/lib/model/create-claim';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';
import { markArticle, storeRecord } from '../backup/profiles';

beforeEach(resetDatabase);

const exportArticle = async (id, changes = {}) =>
  exportArticles([id], BIBTEX_FORMAT, { ...(await exportPreferencesSetting.get()), ...changes });

it('omits tags and notes unless annotations is true', async () => {
  const articleId = await storeRecord(createRecord());
  await setTag('weak', [articleId]);
  await saveNote({ id: 'n', articleId, text: 'Doubtful' }, []);
  expect((await exportArticle(articleId)).text).not.toMatch(/weak|Doubtful/);
  expect((await exportArticle(articleId, { annotations: true })).text).toMatch(
    /annote = \{Doubtful\},\n {2}groups = \{weak\}/,
  );
});

it('flags the exported articles', async () => {
  const [exportedId] = [await storeRecord(createRecord()), await storeRecord(createRecord())];
  await exportArticle(exportedId);
  expect(await getFlaggedIds('exported')).toEqual([exportedId]);
});

it('warns about the most severe notice', async () => {
  const id = await storeRecord(
    createRecord({ notices: [{ type: 'erratum' }, { type: 'retraction' }] }),
  );
  expect((await exportArticle(id)).warnings).toMatchObject([
    { type: 'retraction', key: 'tarwick2026spore' },
  ]);
});

it('counts a non-imported pick as new until it is downloaded', async () => {
  const ids = [];
  for (let count = 0; count < 3; count++) ids.push(await storeRecord(createRecord()));
  for (const id of ids) await markArticle(id, 'interesting');
  const [copiedId, downloadedId, articleId] = ids;
  await setFlag('exported', [copiedId, downloadedId]);
  await flagAsDownloaded([downloadedId]);
  await putUserDataRows(db.libraryEntries, [{ articleId, fields: {}, groups: [] }]);
  expect(await getPicks('main')).toMatchObject({
    newIds: [copiedId],
    lastDownloadIds: [downloadedId],
  });

  // Repeating the export must not clear `lastDownloadIds`.
  for (let i = 0; i < 2; i++) await flagAsDownloaded(ids);
  expect(await getPicks('main')).toMatchObject({ newIds: [], lastDownloadIds: [copiedId] });
});

it('warns about a key that another device assigned to a different paper', async () => {
  const ids = [await storeRecord(createRecord()), await storeRecord(createRecord())];
  const claims = ids.map((id, index) => createClaim(id, 'moss', index));
  const fallbackClaims = claims.map(createFallbackClaim);
  await putUserDataRows(db.citationKeys, [
    ...claims,
    ...fallbackClaims.map((fallbackClaim) => ({ ...fallbackClaim, secondary: true })),
  ]);
  expect((await exportArticle(ids[0])).warnings).toMatchObject([
    { type: 'contested', key: 'moss', fallbackKey: fallbackClaims[0].key },
  ]);
  // The other paper is exported with its fallback key, which is unambiguous on all devices.
  expect((await exportArticle(ids[1])).warnings).toEqual([]);
});
