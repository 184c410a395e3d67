import * as v from 'valibot';
import { parseSourceText, parseSourceTitle } from '@/lib/formats/source-text';
import { toDoiAlias } from '@/lib/model/aliases';
import type { AbstractSection, ArticleRecord, Author } from '@/lib/model/article';
import { stripMarkup } from '@/lib/model/markup';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { PREPRINT_SERVERS } from './subjects';

const Text = v.fallback(v.string(), '');

/** Schema of an API row, which describes one version of a preprint. */
export const PreprintRow = v.object({
  doi: v.pipe(v.string(), v.nonEmpty()),
  date: v.pipe(v.string(), v.isoDate()),
  title: Text,
  authors: Text,
  abstract: Text,
  version: v.fallback(v.pipe(v.union([v.string(), v.number()]), v.transform(String)), '1'),
  type: Text,
  published: Text,
});
export type PreprintRow = v.InferOutput<typeof PreprintRow>;

export function toPreprintRecord(
  row: PreprintRow,
  server: keyof typeof PREPRINT_SERVERS,
): ArticleRecord {
  const title = parseSourceTitle(row.title);
  const authors = row.authors.split(';').map(stripMarkup).filter(Boolean).map(parseAuthor);
  const serverName = PREPRINT_SERVERS[server];
  return omitUndefined({
    source: server,
    form: 'preprint',
    kind: 'research',
    ids: { doi: row.doi },
    title,
    abstract: parseAbstract(row.abstract),
    authors,
    keywords: [],
    mesh: [],
    journal: { title: serverName, abbreviation: serverName, issns: [] },
    year: Number(row.date.slice(0, 4)),
    month: Number(row.date.slice(5, 7)),
    language: 'eng',
    url: `https://www.${server}.org/content/${row.doi}v${row.version}`,
    createdOn: row.date,
    notices: /withdrawn/i.test(row.type)
      ? [{ type: 'retraction', citation: `Withdrawn from ${serverName}` }]
      : undefined,
    references: [],
    otherVersions: row.published.startsWith('10.') ? [toDoiAlias(row.published)] : undefined,
  });
}

/** Parses a personal name ("Quinn, A. J.") or a group name, which may have a trailing comma. */
function parseAuthor(name: string): Author {
  const [, family, given] = /^([^,]+), ?(\p{L}[^,]{0,40})$/u.exec(name) ?? [];
  return family ? { family, given } : { group: name.replace(/[, ]{1,3}$/, '') };
}

/**
 * Splits `abstract` into paragraphs and strips typesetting markers: O_FIG … C_FIG around a figure,
 * O_LI before a list item.
 */
function parseAbstract(abstract: string): AbstractSection[] {
  const [firstPart, ...partsAfterFigures] = abstract.split(/O_(?:FIG|TBL)(?!_)/);
  return [firstPart, ...partsAfterFigures.map((part) => part.split(/C_(?:FIG|TBL)(?!_)/)[1] ?? '')]
    .join('')
    .replace(/[OC]_(LI|ST_ABS|TEXTBOX)/g, ' ')
    .replace(/[OC]_SCP(LOW|CAP)/g, '')
    .split(/\n\s*\n/)
    .map((paragraph) => ({ text: parseSourceText(paragraph) }))
    .filter(({ text }) => text.length > 0);
}
