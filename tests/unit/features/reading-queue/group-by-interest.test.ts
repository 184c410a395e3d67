import { expect, test, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { putMarks } from '@/lib/db/marks';
import { updateTopic } from '@/lib/db/topics';
import { describeBeliefs } from '@/lib/features/interests/describe-beliefs';
import { groupByInterest } from '@/lib/features/reading-queue/group-by-interest';
import { resetDatabase } from '@/tests/support/database';
import { createMark, storeDocuments } from '@/tests/support/ranking';
import { generateStream } from '@/tests/support/synthetic-stream';

const TITLES = [
  'Zebrafish fin regrowth after injury',
  'Regrowth of the zebrafish fin in cold water',
  'Lichen symbiosis beside a zebrafish fin regrowth assay',
  'Peat bogs store carbon',
  'Drainage of peat bogs',
  'Peat bogs after fire',
  'Quasar jets',
];

test('groups by the best named interest, then by the subjects of the Interests screen', async () => {
  await resetDatabase();
  const background = generateStream(60);
  await storeDocuments(background);
  const ids = await storeDocuments(
    TITLES.map((title, index) => ({
      ...background[0],
      id: `starred-${index}`,
      title,
      abstract: '',
    })),
  );
  await putMarks(ids.map((id) => createMark(id, 'starred')));
  await updateTopic('main', { interests: 'lichen symbiosis\nadult zebrafish fin regrowth' });

  const groups = await groupByInterest({ topicId: 'main', ids });
  expect(groups.map((group) => [group.name.toLowerCase(), group.ids])).toEqual([
    ['lichen symbiosis', [ids[2]]],
    ['adult zebrafish fin regrowth', ids.slice(0, 2)],
    ['peat bogs', ids.slice(3, 6)],
  ]);
  const { learnedBeliefs } = await describeBeliefs('main');
  expect(learnedBeliefs.map(({ text }) => text)).toContain(groups[2].name);

  const readMark = vi.fn((mark) => mark);
  db.marks.hook('reading', readMark);
  expect(await groupByInterest({ topicId: 'main', ids })).toEqual(groups);
  db.marks.hook('reading').unsubscribe(readMark);
  expect(readMark).not.toHaveBeenCalled();
});
