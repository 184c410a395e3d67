import { countBy } from 'es-toolkit';
import { getArticleTags } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { getNoteText } from '@/lib/db/note-text';
import { getStatuses } from '@/lib/db/statuses';
import { listTopics } from '@/lib/db/topics';
import { getArticleLinkedTables, getUserDataTables } from '@/lib/db/user-data-tables';
import { shouldRetainArticle } from '@/lib/features/retention/references';
import { getKeyOwners } from '@/lib/features/citation-keys/queries';
import { serializeRowContent } from '@/lib/model/merge-versions';
import { omitFields, omitHistory } from '@/lib/model/row-history';
import { DUPLICATE_WORKS, getSubject } from './works';

/** Topics merge by field and library entries by import, so their row versions decide nothing. */
const OMITTED_FIELDS = {
  topics: ['versions', 'changedAt', 'changedBy'],
  libraryEntries: ['changedAt', 'changedBy'],
};

const getSubjectsById = async () =>
  new Map((await db.articles.toArray()).map((article) => [article.id, getSubject(article)]));

/** Serializes the live user data rows that satisfy `isSelected`, with their row versions. */
async function serializeUserData(isSelected, omittedFields = []) {
  const subjects = await getSubjectsById();
  const lines = [];
  for (const table of getUserDataTables()) {
    for (const row of table.name === 'topics' ? await listTopics() : await table.toArray()) {
      if (row.removed || !isSelected(row, table.name)) continue;
      const fields = omitFields(omitHistory(row), OMITTED_FIELDS[table.name] ?? omittedFields);
      lines.push(
        `${table.name} ${subjects.get(row.articleId) ?? ''} ${serializeRowContent(fields)}`,
      );
    }
  }
  return lines.sort();
}

/** Omits the rows that each device prunes independently. */
export const serializeSharedData = () => serializeUserData(shouldRetainArticle);

/** Omits the settings that, like tombstones, only carry an undo to other devices. */
export const serializeUndoableData = (omittedFields) =>
  serializeUserData(
    ({ key, value }, tableName) =>
      tableName !== 'settings' || !(key.startsWith('undone') || value.isUnconfirmed),
    omittedFields,
  );

/** Returns the rows that reference an article that is not stored. */
export async function findOrphanedRows() {
  const ids = new Set(await db.articles.toCollection().primaryKeys());
  const tables = await Promise.all(getArticleLinkedTables().map((table) => table.toArray()));
  return tables.flat().filter(({ articleId }) => !ids.has(articleId));
}

/** Returns `kind subject value` for each fact, as many times as the screens show it. */
async function listVisibleFacts() {
  const subjects = await getSubjectsById();
  const statuses = await getStatuses('main', [...subjects.keys()]);
  const [{ interests, always }] = await listTopics();
  const toFacts = (kind, subject, text) =>
    (text.match(/\S+/g) ?? []).map((value) => formatFact({ kind, subject, value }));
  const facts = [
    ...toFacts('interests', 'interests', interests),
    ...toFacts('always', 'always', always.join(' ')),
  ];
  for (const [id, subject] of subjects) {
    const { mark, isDeleted } = statuses.get(id);
    if (mark?.verdict === 'starred' && !isDeleted)
      facts.push(formatFact({ kind: 'star', subject }));
    facts.push(...toFacts('note', subject, await getNoteText(id)));
    facts.push(...toFacts('tag', subject, (await getArticleTags(id)).join(' ')));
  }
  return facts;
}

const formatFact = ({ kind, subject, value = '' }) => `${kind} ${subject} ${value}`;

/** Compares the active device, after all devices have synced, with `expectations`. */
export async function findViolations(expectations, exportedKeys, allExportedKeys) {
  const subjects = await getSubjectsById();
  const visibleFacts = await listVisibleFacts();
  const owners = await getKeyOwners(allExportedKeys);
  const isSingleWork = (subject) =>
    subject !== getSubject(DUPLICATE_WORKS[0]) &&
    expectations.findFacts((fact) => fact.kind === 'split' && fact.subject === subject).length ===
      0;
  const findRepeated = (items) =>
    Object.entries(countBy(items, String)).flatMap(([item, count]) => (count > 1 ? item : []));
  const violations = {
    lost: expectations
      .getRequiredFacts()
      .filter(({ isOptional }) => !isOptional)
      .map(formatFact)
      .filter((fact) => !visibleFacts.includes(fact)),
    'not undone': expectations
      .getUndoneFacts()
      .map(formatFact)
      .filter((fact) => visibleFacts.includes(fact)),
    'duplicate article': findRepeated([...subjects.values()]).filter(isSingleWork),
    'lost key': allExportedKeys.filter((key) => !owners.has(key)),
    'key cites another work': [...exportedKeys].filter(
      ([key, subject]) => subjects.get(owners.get(key)) !== subject,
    ),
  };
  return Object.entries(violations).flatMap(([name, items]) =>
    items.map((item) => `${name}: ${item}`),
  );
}
