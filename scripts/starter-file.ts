// Measures a student's ranking without a starter file, with one on the same subject, and with one on
// another subject. Runs the worker's services, as `npm run mornings` does.

import { handleMessage, toArticleRecord, type ProtocolPaper } from './mornings/message-handler';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { mapValues, meanBy } from 'es-toolkit';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getCurrentTopic } from '@/lib/db/list-topics';
import { putMarks } from '@/lib/db/marks';
import { argsortDescending } from '@/lib/features/ranking/learn/tie-groups';
import { predictRecords } from '@/lib/features/ranking/predict-records';
import { acceptStarterFile } from '@/lib/features/starter-file/accept';
import { collectStarterContent } from '@/lib/features/starter-file/collect-content';
import { readStarterFile, serializeStarterFile } from '@/lib/features/starter-file/format';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { createSeededRandom, sampleItems } from '@/lib/text/seeded-random';
import { getSharedPath } from '@/tests/support/shared-data';
import { computeAveragePrecision } from './average-precision';

/** `subjects` are the major MeSH headings that NLM assigned. */
type Paper = ProtocolPaper & { subjects: string[] };
type Metrics = Record<string, number>;

const SUBJECTS = ['Microglia', 'Parkinson Disease', 'Positron-Emission Tomography'];
const FIRST_MORNING_SIZE = 800;
const DAILY_SIZE = 160;
const MARKS_PER_DAY = 10;
const DAY_COUNT = 11;
/** The days on whose morning the average precision (AP) on held-out papers is reported. */
const REPORTED_DAYS = [0, 2, 5, 10];
const topicId = DEFAULT_TOPIC.id;

const allPapers = gunzipSync(readFileSync(getSharedPath('ranking/pubmed-mix.jsonl.gz')))
  .toString()
  .trim()
  .split('\n')
  .map((line, index) => ({ ...(JSON.parse(line) as Partial<Paper>), id: String(index) }))
  .filter((paper): paper is Paper => paper.subjects !== undefined);
const papers = sampleItems(allPapers, allPapers.length, createSeededRandom(1));
const heldOutPapers = papers.slice(0, 1500);
/** The last 400 of them are also among the student's first articles. */
const leaderPapers = papers.slice(1500, 3400);
const streamPapers = papers.slice(3000);

/** The leader likes every paper on `subject`, and marks every tenth other one Boring. */
async function createLeaderFile(subject: string): Promise<Blob> {
  await db.delete({ disableAutoOpen: false });
  const markedPapers = leaderPapers.filter(
    ({ subjects }, index) => subjects.includes(subject) || index % 10 === 0,
  );
  const ids = await saveArticles(markedPapers.map((paper) => ({ record: toArticleRecord(paper) })));
  await putMarks(
    markedPapers.map(({ subjects }, index) => ({
      ...{ topicId, articleId: ids[index], markedAt: Date.now(), how: 'single' },
      verdict: subjects.includes(subject) ? 'interesting' : 'boring',
    })),
  );
  return serializeStarterFile(await collectStarterContent(DEFAULT_TOPIC));
}

/** The student gives one liked title, and marks up to ten offered articles a day. */
async function simulateStudent(subject: string, file?: Blob): Promise<Metrics> {
  await db.delete({ disableAutoOpen: false });
  if (file)
    await acceptStarterFile({ content: await readStarterFile(file), fileName: '', topicId });
  const isLiked = ({ subjects }: Paper): boolean => subjects.includes(subject);
  const likedIds = new Set<unknown>(streamPapers.filter(isLiked).map(({ id }) => id));
  const metrics: Metrics = {};
  const outcomes: { probability: number; isPositive: boolean }[] = [];
  for (let day = 0; day < DAY_COUNT; day++) {
    const end = FIRST_MORNING_SIZE + day * DAILY_SIZE;
    const { list, chances } = await handleMessage({
      day,
      articles: streamPapers.slice(day === 0 ? 0 : end - DAILY_SIZE, end),
      interests: day === 0 ? leaderPapers.find(isLiked)?.title : undefined,
    });
    if (REPORTED_DAYS.includes(day)) {
      const predictions = await predictRecords(
        await getCurrentTopic(),
        heldOutPapers.map(toArticleRecord),
      );
      metrics[`AP, day ${day}`] = computeAveragePrecision(
        argsortDescending(Float32Array.from(predictions ?? [], ({ score }) => score)),
        new Set(heldOutPapers.flatMap((paper, index) => (isLiked(paper) ? index : []))),
      );
    }
    const readIds = list.slice(0, MARKS_PER_DAY);
    if (day === 0) metrics['First ten'] = readIds.filter((id) => likedIds.has(id)).length;
    outcomes.push(
      ...readIds.map((id, index) => ({
        probability: chances[index],
        isPositive: likedIds.has(id),
      })),
    );
    await handleMessage({
      marks: Object.fromEntries(readIds.map((id) => [String(id), likedIds.has(id)])),
    });
  }
  return {
    ...metrics,
    Marks: outcomes.length,
    'Mean probability': meanBy(outcomes, ({ probability }) => probability),
    Liked: meanBy(outcomes, ({ isPositive }) => Number(isPositive)),
  };
}

const files: Blob[] = [];
for (const subject of SUBJECTS) files.push(await createLeaderFile(subject));
const conditions: Record<string, (index: number) => Blob | undefined> = {
  'No file': () => undefined,
  'Same subject': (index) => files[index],
  'Another subject': (index) => files[(index + 1) % files.length],
};
const table: Record<string, Metrics> = {};
for (const [name, getFile] of Object.entries(conditions)) {
  const results: Metrics[] = [];
  for (const [index, subject] of SUBJECTS.entries())
    results.push(await simulateStudent(subject, getFile(index)));
  table[name] = mapValues(results[0], (_, key) =>
    Number(meanBy(results, (result) => result[key]).toFixed(2)),
  );
}
console.table(table);
process.exit();
