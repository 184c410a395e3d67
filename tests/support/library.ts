import { db } from '@/lib/db/database';
import { getImportedIds } from '@/lib/db/library';
import { getCitationKeys } from '@/lib/features/citation-keys/queries';
import { exportPreferencesSetting } from '@/lib/features/export/preferences';
import { formatWorks } from '@/lib/features/export/export-articles';
import { importPapers } from '@/lib/features/import/import-papers';
import { previewImport } from '@/lib/features/import/import-preview';
import { readReferences } from '@/lib/formats/read/references';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';

export const previewImportText = (text) =>
  previewImport([{ name: 'a.bib', ...readReferences(text) }], 'main');

export async function importText(
  text,
  {
    trainingFilter = { kind: 'all' },
    includesLibraryPapers = false,
    prefersFileKey = [],
    ...options
  } = {},
) {
  const trainingSelection = { trainingFilter, includesLibraryPapers };
  const choices = { name: 'a.bib', topicId: 'main', trainingSelection, prefersFileKey };
  return importPapers((await previewImportText(text)).papers, choices, options);
}

/** Exports the articles in `ids`, or the whole library, without flagging them as exported. */
export async function exportText(format = BIBTEX_FORMAT, { ids, ...optionOverrides } = {}) {
  const options = { ...(await exportPreferencesSetting.get()), ...optionOverrides };
  const articleIds = ids ?? (await getImportedIds());
  const works = await formatWorks(articleIds, format, options, {});
  return format.formatFile(works.map(({ text }) => text));
}

export async function getAllCitationKeys() {
  return [...(await getCitationKeys(await db.articles.toCollection().primaryKeys())).values()]
    .flat()
    .sort();
}
