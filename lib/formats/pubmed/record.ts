import { uniq } from 'es-toolkit';
import type { ArticleRecord, Journal } from '@/lib/model/article';
import type { RichText } from '@/lib/model/rich-text';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { NO_TITLE, parseSourceTitle } from '../source-text';
import type { XmlElement } from '../xml';
import { readAuthors, readLastAuthorAffiliation } from './authors';
import { readAbstract, readIds, readMesh, readPages, readReferences } from './fields';
import { getArticleKind } from './kind';
import { readDates } from './record-dates';
import { readNoticeSubjects, readNotices, readOtherVersions } from './related';

const prefixPaths = (parent: string, paths: string[]): string[] =>
  paths.map((path) => `${parent}.${path}`);
const COMMON_RAW_PATHS = [
  'ArticleTitle',
  'VernacularTitle',
  'Abstract.AbstractText',
  'AuthorList.Author.CollectiveName',
  'AuthorList.Author.AffiliationInfo',
  'GrantList',
];

/** Paths of elements left unparsed: those with formatted text, and large, rarely used ones. */
export const RAW_PATHS = [
  ...prefixPaths('PubmedArticle.MedlineCitation.Article', COMMON_RAW_PATHS),
  ...prefixPaths('PubmedArticle.MedlineCitation', [
    'KeywordList.Keyword',
    'OtherAbstract.AbstractText',
    'MeshHeadingList',
    'ChemicalList',
    'InvestigatorList',
    'CoiStatement',
  ]),
  'PubmedArticle.PubmedData.ReferenceList',
  ...prefixPaths('PubmedBookArticle.BookDocument', [
    ...COMMON_RAW_PATHS,
    'Book.BookTitle',
    'KeywordList.Keyword',
    'Sections',
    'ReferenceList',
  ]),
];

export function readJournalRecord(element: XmlElement): ArticleRecord {
  const citation = element.getChild('MedlineCitation');
  const article = citation.getChild('Article');
  const data = element.getChild('PubmedData');
  const issue = article.getChild('Journal').getChild('JournalIssue');
  const types = article.getChild('PublicationTypeList').getChildTexts('PublicationType');
  const links = citation.getChild('CommentsCorrectionsList').getChildren('CommentsCorrections');
  const title = readTitle(article);
  const isPreprint = types.includes('Preprint');
  const englishAbstract = citation.findChild('OtherAbstract', 'Language', 'eng');
  return omitUndefined({
    source: 'pubmed',
    form: isPreprint ? 'preprint' : 'article',
    kind: getArticleKind(types),
    ids: readIds(citation.getChild('PMID'), [data.getChild('ArticleIdList')], article),
    title: title.length > 0 ? title : [NO_TITLE],
    abstract: readAbstract(
      article.getChild('Abstract').isEmpty ? englishAbstract : article.getChild('Abstract'),
    ),
    authors: article.getChildren('AuthorList').flatMap(readAuthors),
    lastAuthorAffiliation: readLastAuthorAffiliation(article.getChildren('AuthorList')),
    keywords: readKeywords(citation),
    mesh: readMesh(citation.getChild('MeshHeadingList')),
    journal: readJournal(article.getChild('Journal'), citation.getChild('MedlineJournalInfo')),
    volume: issue.getChild('Volume').text,
    issue: issue.getChild('Issue').text,
    ...readPages(article),
    ...readDates(issue.getChild('PubDate'), data.getChild('History')),
    language: article.getChild('Language').text,
    aheadOfPrint: data.getChild('PublicationStatus').text === 'aheadofprint' || undefined,
    notices: readNotices(links, types),
    noticeOf: readNoticeSubjects(links),
    references: readReferences(data),
    otherVersions: readOtherVersions(links, isPreprint),
  });
}

export function readBookRecord(element: XmlElement): ArticleRecord {
  const document = element.getChild('BookDocument');
  const data = element.getChild('PubmedBookData');
  const book = document.getChild('Book');
  const chapterTitle = readTitle(document);
  const isChapter = chapterTitle.length > 0;
  const authorLists = [...document.getChildren('AuthorList'), ...book.getChildren('AuthorList')];
  const isEditorList = (list: XmlElement): boolean => list.getAttribute('Type') === 'editors';
  const editors = authorLists.filter(isEditorList).flatMap(readAuthors);
  const idLists = [document.getChild('ArticleIdList'), data.getChild('ArticleIdList')];
  return omitUndefined({
    source: 'pubmed',
    form: isChapter ? 'chapter' : 'book',
    kind: getArticleKind(document.getChildTexts('PublicationType')),
    ids: readIds(document.getChild('PMID'), idLists, isChapter ? document : book),
    title: isChapter ? chapterTitle : parseSourceTitle(book.getChild('BookTitle').markup),
    abstract: readAbstract(document.getChild('Abstract')),
    authors: authorLists
      .filter((list) => !isEditorList(list))
      .slice(0, 1)
      .flatMap(readAuthors),
    editors: editors.length > 0 ? editors : undefined,
    keywords: readKeywords(document),
    mesh: [],
    bookTitle: isChapter ? book.getChild('BookTitle').text : undefined,
    publisher: book.getChild('Publisher').getChild('PublisherName').text,
    volume: book.getChild('Volume').text,
    ...readPages(document),
    ...readDates(book.getChild('PubDate'), data.getChild('History')),
    language: document.getChild('Language').text,
    references: readReferences(document),
  });
}

function readTitle(article: XmlElement): RichText {
  const title = article.getChild('ArticleTitle');
  const vernacularTitle = article.getChild('VernacularTitle');
  const isUntranslated = !title.text || title.text === '[Not Available].';
  return parseSourceTitle(
    (isUntranslated && vernacularTitle.text ? vernacularTitle : title).markup,
  );
}

function readKeywords(parent: XmlElement): string[] {
  return uniq(parent.getChildren('KeywordList').flatMap((list) => list.getChildTexts('Keyword')));
}

function readJournal(journal: XmlElement, info: XmlElement): Journal {
  const abbreviation = info.getChild('MedlineTA').text ?? journal.getChild('ISOAbbreviation').text;
  return omitUndefined({
    title: journal.getChild('Title').text ?? abbreviation ?? '',
    abbreviation,
    nlmId: info.getChild('NlmUniqueID').text,
    issns: uniq([...journal.getChildTexts('ISSN'), ...info.getChildTexts('ISSNLinking')]),
  });
}
