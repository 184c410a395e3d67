import { uniq } from 'es-toolkit';
import * as v from 'valibot';
import { isAddedLate } from '@/lib/formats/added-late';
import { inferArticleKind } from '@/lib/formats/article-kind';
import { NO_TITLE } from '@/lib/formats/source-text';
import { parseMarkupWithMath, parseTitleWithMath } from '@/lib/formats/tex/markup-math';
import { toDoiAlias } from '@/lib/model/aliases';
import type { AbstractSection, ArticleRecord, Author } from '@/lib/model/article';
import { findArxivId, toArxivDoi } from '@/lib/model/arxiv';
import { stripMarkup } from '@/lib/model/markup';
import { toPlainText } from '@/lib/model/rich-text';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { parseWebUrl } from '@/lib/model/web-url';
import { toNotices } from './notices';

// Publisher deposits are inconsistent, so an invalid field falls back to a default instead of
// failing the page.
const Text = v.fallback(v.optional(v.string()), undefined);
const createLenientArraySchema = <Item extends v.GenericSchema>(item: Item) =>
  v.fallback(v.array(item), []);
const Texts = createLenientArraySchema(v.string());
const Day = v.pipe(
  v.object({ 'date-time': v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d/)) }),
  v.transform((timestamp) => timestamp['date-time'].slice(0, 10)),
);

export const CrossrefWork = v.object({
  DOI: v.pipe(v.string(), v.nonEmpty()),
  created: v.fallback(v.optional(Day), undefined),
  type: Text,
  title: Texts,
  subtitle: Texts,
  abstract: Text,
  author: createLenientArraySchema(
    v.object({ family: Text, given: Text, suffix: Text, name: Text }),
  ),
  'container-title': Texts,
  'short-container-title': Texts,
  ISSN: Texts,
  volume: Text,
  issue: Text,
  page: Text,
  'article-number': Text,
  issued: v.fallback(v.object({ 'date-parts': v.array(v.array(v.number())) }), {
    'date-parts': [],
  }),
  link: createLenientArraySchema(
    v.object({ URL: Text, 'content-type': Text, 'intended-application': Text }),
  ),
  reference: createLenientArraySchema(v.object({ DOI: Text, unstructured: Text })),
  relation: v.fallback(
    v.object({ 'has-preprint': createLenientArraySchema(v.object({ id: v.string() })) }),
    {
      'has-preprint': [],
    },
  ),
  'updated-by': createLenientArraySchema(v.object({ type: Text, DOI: Text })),
  'update-to': createLenientArraySchema(v.object({ type: Text, DOI: Text })),
});
export type CrossrefWork = v.InferOutput<typeof CrossrefWork>;

/**
 * Converts `work` to a record. Returns undefined for journal-level types, such as a whole issue.
 */
export function toArticleRecord(work: CrossrefWork): ArticleRecord | undefined {
  if (work.type?.startsWith('journal') && work.type !== 'journal-article') return undefined;
  const title = parseTitleWithMath(
    unescapeTags([...work.title.slice(0, 1), ...work.subtitle.slice(0, 1)].join(': ')),
  );
  const [year, month] = work.issued['date-parts'].at(0) ?? [];
  const createdOn = work.created;
  const preprintAliases = work.relation['has-preprint'].map(({ id }) => toDoiAlias(id));
  const notices = work['updated-by'].flatMap(({ type, DOI }) => toNotices(type, DOI));
  return omitUndefined<ArticleRecord>({
    source: 'crossref',
    form: 'article',
    kind: inferArticleKind(toPlainText(title)),
    ids: { doi: work.DOI },
    title: title.length > 0 ? title : [NO_TITLE],
    abstract: parseAbstract(work.abstract ?? '', toPlainText(title)),
    authors: work.author.flatMap(toAuthors),
    keywords: [],
    mesh: [],
    journal: omitUndefined({
      title: stripMarkup(work['container-title'].at(0) ?? ''),
      abbreviation: work['short-container-title'].map(stripMarkup).at(0),
      issns: uniq(work.ISSN),
    }),
    volume: work.volume,
    issue: work.issue,
    pages: work.page,
    articleNumber: work['article-number'],
    year,
    month,
    pdfUrl: findPdfUrl(work),
    createdOn,
    addedLate: isAddedLate({ year, month, createdOn }) || undefined,
    aheadOfPrint: !(work.volume ?? work.issue ?? work['article-number']) || undefined,
    notices: notices.length > 0 ? notices : undefined,
    references: uniq(work.reference.flatMap(toReferenceAliases)),
    otherVersions: preprintAliases.length > 0 ? preprintAliases : undefined,
  });
}

function toReferenceAliases({ DOI, unstructured }: CrossrefWork['reference'][number]): string[] {
  if (DOI) return [toDoiAlias(DOI)];
  const arxivId = findArxivId(unstructured);
  return arxivId ? [toDoiAlias(toArxivDoi(arxivId))] : [];
}

/**
 * Returns the PDF link that a reader can open. Ignores those deposited for plagiarism checkers, and
 * those of text-mining APIs, which need a token.
 */
function findPdfUrl({ link: links }: CrossrefWork): string | undefined {
  return links.find((link) => {
    const url = parseWebUrl(link.URL);
    if (!url || url.hostname.startsWith('api.')) return false;
    const isPdf = link['content-type'] === 'application/pdf' || url.pathname.endsWith('.pdf');
    return isPdf && link['intended-application'] !== 'similarity-checking';
  })?.URL;
}

function toAuthors({ family, given, suffix, name }: CrossrefWork['author'][number]): Author[] {
  if (family)
    return [
      omitUndefined({ family: stripMarkup(family), given: given && stripMarkup(given), suffix }),
    ];
  const group = name ?? given;
  return group ? [{ group: stripMarkup(group) }] : [];
}

/**
 * Splits `jats` into sections labelled by their JATS titles. Omits a label that is "Abstract",
 * "Summary" or a prefix of `articleTitle`.
 */
function parseAbstract(jats: string, articleTitle: string): AbstractSection[] {
  const parts = unescapeTags(jats).split(/<\/?(?:jats:)?title(?:\s[^<>]*)?(?<!\/)>/);
  const sections: AbstractSection[] = [];
  for (let i = 0; i < parts.length; i += 2) {
    const label = stripMarkup(parts[i - 1] ?? '').replace(/[:.]$/, '');
    const text = parseMarkupWithMath(parts[i]);
    const isInformativeLabel =
      label && !/^(abstract|summary)$/i.test(label) && !articleTitle.startsWith(label);
    if (text.length > 0) sections.push(isInformativeLabel ? { label, text } : { text });
  }
  return sections;
}

function unescapeTags(markup: string): string {
  return markup.replace(/&lt;(\/?(?:i|b|em|strong|br ?\/?))&gt;/g, '<$1>');
}
