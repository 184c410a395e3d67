/** A value whose Zotero field name depends on the item type. */
export type FieldRole =
  | 'container'
  | 'publisher'
  | 'volume'
  | 'number'
  | 'pages'
  | 'edition'
  | 'version'
  | 'type'
  | 'series'
  | 'isbn'
  | 'event'
  | 'address'
  | 'date'
  | 'language'
  | 'catalog'
  | 'abbreviation'
  | 'issn'
  | 'archiveId'
  | 'pmid'
  | 'pmcid';

/** The name of each role's field. The Web API rejects an item with a field that its type lacks. */
type FieldNames = Partial<Record<FieldRole, string>>;

interface ItemType {
  fields: FieldNames;
  authorType: string;
  editorType: string;
}

const COMMON_FIELDS: FieldNames = {
  address: 'place',
  date: 'date',
  language: 'language',
  catalog: 'libraryCatalog',
};
const BOOK_FIELDS: FieldNames = {
  publisher: 'publisher',
  volume: 'volume',
  series: 'series',
  isbn: 'ISBN',
};

function defineItemType(
  fields: FieldNames,
  editorType = 'editor',
  authorType = 'author',
): ItemType {
  return { fields: { ...COMMON_FIELDS, ...fields }, authorType, editorType };
}

/** The item types that Tocsin writes, from Zotero's schema. */
// prettier-ignore
export const ITEM_TYPES: Record<string, ItemType> = {
  journalArticle: defineItemType({
    container: 'publicationTitle', abbreviation: 'journalAbbreviation', issn: 'ISSN',
    volume: 'volume', number: 'issue', pages: 'pages', pmid: 'PMID', pmcid: 'PMCID',
  }),
  preprint: defineItemType({ container: 'repository', archiveId: 'archiveID' }),
  book: defineItemType({ ...BOOK_FIELDS, edition: 'edition' }),
  bookSection: defineItemType({ ...BOOK_FIELDS, container: 'bookTitle', pages: 'pages', edition: 'edition' }),
  conferencePaper: defineItemType({
    ...BOOK_FIELDS, container: 'proceedingsTitle', number: 'issue', pages: 'pages', event: 'conferenceName',
  }),
  thesis: defineItemType({ publisher: 'university', type: 'thesisType' }, 'contributor'),
  report: defineItemType({
    publisher: 'institution', number: 'reportNumber', type: 'reportType', pages: 'pages',
    series: 'seriesTitle', isbn: 'ISBN',
  }),
  manuscript: defineItemType({ publisher: 'institution', number: 'number', type: 'manuscriptType' }, 'contributor'),
  webpage: defineItemType(
    { container: 'websiteTitle', publisher: 'publisher', type: 'websiteType', catalog: undefined },
    'contributor',
  ),
  patent: defineItemType(
    { number: 'patentNumber', pages: 'pages', date: 'issueDate', catalog: undefined },
    'contributor', 'inventor',
  ),
  dataset: defineItemType(
    { publisher: 'repository', number: 'identifier', type: 'type', version: 'versionNumber', address: 'repositoryLocation' },
    'contributor',
  ),
  computerProgram: defineItemType(
    { publisher: 'company', version: 'versionNumber', isbn: 'ISBN', language: undefined },
    'contributor', 'programmer',
  ),
  document: defineItemType({ publisher: 'publisher', type: 'type' }),
};

/** The labels under which Extra holds these values for an item type without the field. */
export const EXTRA_LABELS = { pmid: 'PMID', pmcid: 'PMCID', catalog: 'Library Catalog' } as const;
