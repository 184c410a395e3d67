import { decodeXML } from 'entities/decode';
import type { Author } from '@/lib/model/article';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { createXmlReader, type XmlElement } from '../xml';
import { parseAuthorName } from './authors';
import {
  ArxivFormatError,
  assertRootElement,
  toArxivRecords,
  type ArxivEntry,
  type ArxivRecords,
} from './record';

export interface ArxivOaiPage extends ArxivRecords {
  /** Requests the next page. Undefined on the last page. */
  resumptionToken?: string;
}

const readXml = createXmlReader();

/**
 * Parses an OAI-PMH response to `Identify`, or to `ListRecords` in the `arXiv` metadata format. A
 * record's `createdOn` is the date of its last modification.
 */
export function parseArxivOai(xml: string): ArxivOaiPage {
  assertRootElement(xml, 'OAI-PMH');
  const root = readXml(xml).getChild('OAI-PMH');
  const errorCode = root.getChild('error').getAttribute('code');
  if (errorCode && errorCode !== 'noRecordsMatch')
    throw new ArxivFormatError(`arXiv reported an error: ${errorCode}`);
  const list = root.getChild('ListRecords');
  if (!errorCode && list.isEmpty && root.getChild('Identify').isEmpty)
    throw new ArxivFormatError('The OAI-PMH response has no content.');
  const entries = list
    .getChildren('record')
    .filter((record) => record.getChild('header').getAttribute('status') !== 'deleted')
    .map(readEntry);
  const resumptionToken = getText(list, 'resumptionToken') || undefined;
  return { ...toArxivRecords(entries), resumptionToken };
}

/** Decodes only entities, because `<` in TeX starts no tag. */
function getText(parent: XmlElement, name: string): string {
  return decodeXML(parent.getChild(name).markup);
}

function readEntry(record: XmlElement): ArxivEntry {
  const metadata = record.getChild('metadata').getChild('arXiv');
  return {
    id: getText(metadata, 'id'),
    title: getText(metadata, 'title'),
    abstract: getText(metadata, 'abstract'),
    comment: getText(metadata, 'comments'),
    authors: metadata.getChild('authors').getChildren('author').flatMap(readAuthor),
    categories: getText(metadata, 'categories').split(/\s+/),
    journalDois: getText(metadata, 'doi'),
    date: getText(record.getChild('header'), 'datestamp'),
  };
}

/** Parses the joined name, so that an author is the same here as in the API's response. */
function readAuthor(author: XmlElement): Author[] {
  const suffix = author.getChild('suffix').text;
  return parseAuthorName(`${getText(author, 'forenames')} ${getText(author, 'keyname')}`).map(
    (name) => ('group' in name ? name : omitUndefined({ suffix, ...name })),
  );
}
