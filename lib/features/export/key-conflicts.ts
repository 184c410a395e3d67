import { getConflictingKeysByArticle } from '@/lib/features/citation-keys/conflicts';
import type { CitationWarning } from '@/lib/formats/notices';
import type { KeyedReference } from '@/lib/formats/write/entry';
import { toPlainText } from '@/lib/model/rich-text';
import { getWorkArticleIds, type ExportedWork } from './works';

/**
 * Returns for each work a warning, with the fallback key, about each key that another device
 * assigned to a different paper. May return an empty array if there is none.
 */
export async function getKeyConflictWarnings(
  works: ExportedWork[],
  references: KeyedReference[],
): Promise<CitationWarning[][]> {
  const idsByWork = works.map(getWorkArticleIds);
  const candidateIds = idsByWork.filter((_, index) => references[index].otherKeys?.length).flat();
  if (candidateIds.length === 0) return [];
  const conflictingKeysById = await getConflictingKeysByArticle(candidateIds);
  return references.map(({ key: primaryKey, otherKeys = [], record }, index) => {
    const keys = [primaryKey, ...otherKeys];
    return idsByWork[index]
      .flatMap((id) => conflictingKeysById.get(id) ?? [])
      .filter((key) => keys.includes(key))
      .map((key): CitationWarning => ({
        type: 'contested',
        key,
        title: toPlainText(record.title),
        fallbackKey: keys.find((candidateKey) => candidateKey.startsWith(`${key}-`)),
      }));
  });
}
