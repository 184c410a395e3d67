import * as v from 'valibot';
import type { Author } from '@/lib/model/article';
import type { Reference } from '@/lib/model/reference';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { withSeparatedInitials } from '../given-names';
import { toContainerFields, toReference, resolveDraftType } from '../read/draft';
import { readArxivDoi } from '../read/identifiers';
import { LIBRARY_CATALOG_NAME } from './item';
import { EXTRA_LABELS, ITEM_TYPES, type FieldRole } from './item-types';

const Text = v.optional(v.string(), '');
const Creator = v.object({ creatorType: Text, firstName: Text, lastName: Text, name: Text });
const Item = v.looseObject({
  itemType: v.string(),
  creators: v.optional(v.array(Creator), []),
  tags: v.optional(v.array(v.object({ tag: v.string(), type: v.optional(v.number()) })), []),
});

/** The Zotero tag `type` of automatically added tags. */
const AUTOMATIC_TAG_TYPE = 1;
const NON_PAPER_ITEM_TYPES = ['note', 'attachment', 'annotation'];
/** The primary creator type of each item type. */
const AUTHOR_CREATOR_TYPES = `author inventor programmer presenter artist performer director creator
  podcaster cartographer interviewee sponsor`.split(/\s+/);
/** The container fields of the item types that are not in `ITEM_TYPES`. */
const OTHER_CONTAINER_FIELDS = [
  'publicationTitle',
  'encyclopediaTitle',
  'dictionaryTitle',
  'blogTitle',
  'forumTitle',
];

/**
 * Converts a Zotero item to a reference. Returns undefined for a note, attachment or annotation, or
 * an item with no title, author or identifier.
 */
export function readZoteroItem(json: unknown): Reference | undefined {
  const { success, output: item } = v.safeParse(Item, json);
  if (!success || NON_PAPER_ITEM_TYPES.includes(item.itemType)) return undefined;
  const getText = (name: string): string | undefined =>
    (typeof item[name] === 'string' && item[name]) || undefined;
  const itemType = Object.hasOwn(ITEM_TYPES, item.itemType) ? ITEM_TYPES[item.itemType] : undefined;
  /** Returns the field for `role`, or else the first of `otherNames` that is set. */
  const getField = (role: FieldRole, ...otherNames: string[]): string | undefined =>
    [itemType?.fields[role] ?? '', ...otherNames].map(getText).find(Boolean);
  const getCreators = (roles: string[]): Author[] =>
    item.creators.filter(({ creatorType }) => roles.includes(creatorType)).map(toAuthor);
  const getTags = (isAutomatic: boolean): string[] =>
    item.tags
      .filter(({ type }) => (type === AUTOMATIC_TAG_TYPE) === isAutomatic)
      .map(({ tag }) => tag);
  const type = resolveDraftType('zotero', item.itemType);
  if (item.itemType === 'thesis' && /^m(aster|\.?(sc?|a)\b)/i.test(getField('type') ?? ''))
    type.entryType = 'mastersthesis';
  try {
    return toReference({
      ...type,
      key: getText('citationKey') ?? getExtraValue(item, 'Citation Key'),
      authors: getCreators(AUTHOR_CREATOR_TYPES),
      editors: getCreators(['editor']),
      keywords: getTags(true),
      groups: getTags(false),
      fields: {
        ...toContainerFields(type, getField('container', ...OTHER_CONTAINER_FIELDS)),
        title: getText('title'),
        abstract: getText('abstractNote'),
        shortjournal: getField('abbreviation'),
        date: getField('date', 'date'),
        volume: getText('volume'),
        number: getField('number', 'issue'),
        pages: getText('pages'),
        publisher: getField('publisher', 'publisher'),
        address: getField('address', 'place'),
        edition: getText('edition'),
        version: getText('versionNumber'),
        type: getField('type'),
        series: getField('series'),
        eventtitle: getField('event'),
        isbn: getText('ISBN'),
        issn: getText('ISSN'),
        doi: getText('DOI') ?? getExtraValue(item, 'DOI') ?? readArxivDoi(getField('archiveId')),
        pmid: getField('pmid') ?? getExtraValue(item, EXTRA_LABELS.pmid),
        pmcid: getField('pmcid') ?? getExtraValue(item, EXTRA_LABELS.pmcid),
        url: getText('url'),
      },
    });
  } catch {
    return undefined;
  }
}

export function isCreatedByTocsin(item: Record<string, unknown>): boolean {
  return (
    (item.libraryCatalog ?? getExtraValue(item, EXTRA_LABELS.catalog)) === LIBRARY_CATALOG_NAME
  );
}

function getExtraValue({ extra }: Record<string, unknown>, label: string): string | undefined {
  if (typeof extra !== 'string') return undefined;
  return new RegExp(`^${label}: *(\\S+)`, 'im').exec(extra)?.[1];
}

function toAuthor({ firstName, lastName, name }: v.InferOutput<typeof Creator>): Author {
  if (!lastName) return { group: name || firstName };
  return withSeparatedInitials(omitUndefined({ family: lastName, given: firstName || undefined }));
}
