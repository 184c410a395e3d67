import { omit } from 'es-toolkit';
import { PREAMBLE_KEY, type Reference } from '@/lib/model/reference';
import { REGENERATE_SENTINEL, VERBATIM_FIELD_PATTERN } from '../tex/raw-values';
import { findWorkType } from '../vocabulary';
import { splitBibtexBlocks } from './bibtex-blocks';
import { BibtexContext } from './bibtex-context';
import type { FieldValues } from './bibtex-fields';
import { readBibtexNames } from './bibtex-names';
import {
  isPreprintServer,
  splitKeywords,
  toReference,
  type ReferenceDraft,
  type DraftFields,
} from './draft';
import { stripFormatting } from './formatted-text';
import { createInvalidEntry, type PendingEntry } from './pending-entry';
import { convertTexToText } from './tex';

/** Matches a citation key. Commas are allowed because Scopus builds keys from author names. */
const KEY = /^([^,=]*(?:,[^,=\n{}"%]+(?=,))*)(?:,|$)/;
const KEYWORDS = /^(author_)?keywords?(-\d+)?$/;
const GROUPS = /^(mendeley-)?groups$/;
/** Matches the HTML that Mendeley and Crossref leave in fields, which TeX would print literally. */
const HTML =
  /(?:<|\\textless\W{0,2})\/(?:i|b|em|su[bp]|inf|scp?|span|p|italic|bold|jats|mml)\b|&(?:amp|lt|gt|#\d+);/i;

/** Splits a BibTeX or BibLaTeX file into pending entries. */
export function* splitBibtexEntries(text: string): Generator<PendingEntry> {
  const context = new BibtexContext(text.length);
  const groupsByKey = new Map<string, string[]>();

  const readEntry = (type: string, key: string, body: string): Reference => {
    const values = context.resolveFields(body);
    const draft = createDraft(type, key, values, groupsByKey.get(key) ?? []);
    const preamble = context.getRequiredPreamble(values);
    if (preamble) draft.tex[PREAMBLE_KEY] = preamble;
    return toReference(draft);
  };

  for (const { type, line, source, body, error } of splitBibtexBlocks(text)) {
    const location = `line ${line}`;
    if (error) yield createInvalidEntry(location, source, error);
    else if (type === 'comment') addJabrefGroups(body, groupsByKey);
    else if (type === 'string' || type === 'preamble') {
      try {
        if (type === 'string') context.addMacros(body);
        else context.addPreamble(body);
      } catch (error) {
        yield createInvalidEntry(location, source, (error as Error).message);
      }
    } else {
      const [head, rawKey = ''] = KEY.exec(body) ?? [''];
      const key = rawKey.includes(',') ? rawKey.replace(/[\s,]/g, '') : rawKey.trim();
      const fields = body.slice(head.length);
      context.addEntry(key, fields);
      yield { location, source, read: () => readEntry(type, key, fields) };
    }
  }
}

/** Parses group membership from a comment block, where older JabRef versions store it. */
function addJabrefGroups(comment: string, groupsByKey: Map<string, string[]>): void {
  for (const [, group] of comment.replaceAll('\n', '').matchAll(/\d ExplicitGroup:(.*?)\\;;/g)) {
    const [name, , ...keys] = group.split('\\;');
    for (const key of keys) groupsByKey.set(key, [...(groupsByKey.get(key) ?? []), name]);
  }
}

function createDraft(
  type: string,
  key: string,
  values: FieldValues,
  listedGroups: string[],
): ReferenceDraft & Required<Pick<ReferenceDraft, 'tex'>> {
  const [authors, editors] = ['author', 'editor'].map((name) =>
    readBibtexNames(values.get(name)?.tex),
  );
  const fields: DraftFields = {};
  const tex: Record<string, string> = {};
  const keywordLists: string[] = [];
  const groupLists: string[] = [];
  for (const [name, value] of values) {
    if (GROUPS.test(name)) groupLists.push(decodeField(name, value.tex));
    else if (KEYWORDS.test(name)) keywordLists.push(decodeField(name, value.tex));
    else if (name !== 'author' && name !== 'editor') fields[name] = decodeField(name, value.tex);
    if (!GROUPS.test(name) && !KEYWORDS.test(name))
      tex[name] = hasHtml(value.tex) ? REGENERATE_SENTINEL : value.raw;
  }
  // Force regeneration of multiple keyword lists (merged into one) and of name lists that lack
  // "and" separators.
  const keywords = keywordLists.length === 1 ? values.get('keywords') : undefined;
  if (keywords) tex.keywords = keywords.raw;
  if (!authors.isWellFormed) tex.author = REGENERATE_SENTINEL;
  if (!editors.isWellFormed) tex.editor = REGENERATE_SENTINEL;
  const server = detectPreprintServer(fields);
  return {
    key,
    entryType: type || undefined,
    form: server ? 'preprint' : (findWorkType('bibtex', type)?.form ?? 'other'),
    authors: authors.names,
    editors: editors.names,
    keywords: keywordLists.flatMap(splitKeywords),
    groups: [...groupLists.flatMap(splitKeywords), ...listedGroups],
    fields: server ? { journal: server.name, ...omit(fields, server.fields) } : fields,
    tex,
  };
}

function hasHtml(tex: string): boolean {
  return (tex.includes('&') || tex.includes('/')) && HTML.test(tex);
}

function decodeField(name: string, tex: string): string {
  // Mendeley applies TeX escaping to DOIs and URLs.
  if (name === 'doi' || name === 'url') return tex.replace(/\\([_%&#$~])|[{}]/g, '$1');
  if (VERBATIM_FIELD_PATTERN.test(name)) return tex;
  const text = convertTexToText(tex);
  return name === 'title' || name === 'abstract' ? text : stripFormatting(text);
}

/**
 * Returns the preprint server's name and the fields that only encode it, or undefined if the entry
 * is not a preprint.
 */
function detectPreprintServer(
  fields: DraftFields,
): { name?: string; fields: string[] } | undefined {
  const { howpublished = '', organization, pubstate, journal, journaltitle } = fields;
  if (journal ?? journaltitle)
    return isPreprintServer(journal ?? journaltitle) ? { fields: [] } : undefined;
  if (pubstate === 'prepublished')
    return { name: organization, fields: ['organization', 'pubstate'] };
  if (howpublished === 'Preprint') return { fields: ['howpublished'] };
  if (fields.doi && howpublished === `arXiv preprint arXiv:${fields.eprint}`)
    return { name: 'arXiv', fields: ['howpublished'] };
  const name = /^(.+) preprint$/.exec(howpublished)?.[1];
  return name ? { name, fields: ['howpublished'] } : undefined;
}
