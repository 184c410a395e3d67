import { compact, uniqBy } from 'es-toolkit';
import type { ArticleRecord } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import { readEprintField } from '@/lib/model/eprint';
import type { ImportedEntry } from '@/lib/model/library';
import { addDays } from '@/lib/model/time/days';
import { type FullTextLink, parseWebUrl } from '@/lib/model/web-url';
import {
  getFullTextLinks,
  getPmcLink,
  getPmcNumber,
  getPreprintPdfLink,
  type AccessContext,
} from './links';
import { buildProxiedUrl, type LibraryProxy } from './proxy';

type EntryUrls = Pick<ImportedEntry, 'fields' | 'asImported'>;

/** The number of days allowed for Europe PMC to copy a new article from PubMed Central. */
const MIRROR_DELAY_DAYS = 3;
const RXIV_DOI_PATTERN = /^10\.(1101|64898)\/[\d.]+$/;
const PREPRINT_HOST_PATTERN = /(^|\.)(ar|bior|medr)xiv\.org$/;
/** The fields in which reference managers and publishers export a link. */
const LINK_FIELD_PATTERN = /^(pdf|file|eprint|bdsk-url-\d+)$/;
/** Matches the backslash in `\_`, which verbatim BibTeX fields retain. */
const TEX_ESCAPE_PATTERN = /\\(?=[_%&#$~])/g;
const PDF_PATH_PATTERN = /\.pdf$|\/e?pdf(\/|$)/i;

/**
 * Returns the targets of "Open PDF" in order of preference: the files whose URLs are known, then
 * `getFullTextLinks`. `entry` is the article's library entry, if it was imported, and `versions`
 * are its stored other versions.
 */
export function getPdfLinks(
  record: ArticleRecord,
  access: AccessContext,
  entry?: EntryUrls,
  versions: ArticleRecord[] = [],
): FullTextLink[] {
  const preprintLink = getArxivPreprintLink(versions);
  const pageLinks = getFullTextLinks(record, access);
  const links = [
    getPreprintPdfLink(record, readEprintField(entry?.fields ?? {})) ??
      getLatestRxivPdfLink(record),
    isNewInPmc(record, access) ? getPmcLink(record, access.today) : undefined,
    getEuropePmcPdfLink(record, access),
    ...getRecordedPdfLinks(record, access.proxy, entry),
    // The library's proxy leads to the published version, which is preferred to its preprint.
    ...(access.proxy ? [...pageLinks, preprintLink] : [preprintLink, ...pageLinks]),
  ];
  return uniqBy(compact(links), ({ url }) => url).filter(({ url }) => parseWebUrl(url));
}

function getArxivPreprintLink(versions: ArticleRecord[]): FullTextLink | undefined {
  const preprint = versions.find(({ ids }) => isArxivDoi(ids.doi));
  const link = preprint && getPreprintPdfLink(preprint);
  return link && { ...link, label: 'arXiv preprint PDF' };
}

/** For a preprint whose record names no version, such as PubMed's. */
function getLatestRxivPdfLink({
  form,
  ids,
  journal,
  url,
}: ArticleRecord): FullTextLink | undefined {
  const server = /\b(bio|med)rxiv\b/i.exec(`${journal?.title} ${url}`)?.[1].toLowerCase();
  if (form !== 'preprint' || !server || !RXIV_DOI_PATTERN.test(ids.doi ?? '')) return undefined;
  const pdfUrl = `https://www.${server}rxiv.org/content/${ids.doi}.full.pdf`;
  return { label: `${server}Rxiv PDF`, url: pdfUrl, isFree: true };
}

/** Returns whether the record was created, or its embargo ended, within `MIRROR_DELAY_DAYS`. */
function isNewInPmc({ createdOn, pmcReleaseOn }: ArticleRecord, { today }: AccessContext): boolean {
  return compact([createdOn, pmcReleaseOn]).some((day) => day > addDays(today, -MIRROR_DELAY_DAYS));
}

/** Unlike PubMed Central's own PDF URL, Europe PMC's contains no file name. */
function getEuropePmcPdfLink(
  record: ArticleRecord,
  { today }: AccessContext,
): FullTextLink | undefined {
  const pmcNumber = getPmcNumber(record, today);
  if (!pmcNumber) return undefined;
  const url = `https://europepmc.org/articles/PMC${pmcNumber}?pdf=render`;
  return { label: 'Europe PMC PDF', url, isFree: true };
}

/** Returns the first PDF URL in `entry` or `record`, preceded by its proxied form if one applies. */
function getRecordedPdfLinks(
  record: ArticleRecord,
  proxy: LibraryProxy | null,
  entry?: EntryUrls,
): FullTextLink[] {
  const isPreprint = record.form === 'preprint';
  const isPublished = !isPreprint && record.ids.doi !== undefined;
  const fieldValues = Object.entries(entry?.fields ?? {}).flatMap(([name, value]) =>
    LINK_FIELD_PATTERN.test(name) ? value : [],
  );
  const importedUrls = compact([...fieldValues, entry?.asImported?.url, record.url])
    .flatMap((text) => text.replace(TEX_ESCAPE_PATTERN, '').split(/;?\s+/))
    .flatMap((text) => parseWebUrl(text) ?? [])
    .filter(({ pathname }) => PDF_PATH_PATTERN.test(pathname))
    // A preprint is not the preferred version of a published paper.
    .filter(({ hostname }) => !isPublished || !PREPRINT_HOST_PATTERN.test(hostname));
  const fileUrl = importedUrls.at(0) ?? parseWebUrl(record.pdfUrl);
  if (!fileUrl) return [];
  const { href: url, hostname } = fileUrl;
  const directLink = { label: `PDF at ${hostname.replace(/^www\./, '')}`, url, isFree: isPreprint };
  // A proxy rejects the hosts that its library does not license, such as a thesis repository.
  if (!proxy || !isPublished) return [directLink];
  const proxiedUrl = buildProxiedUrl(url, proxy);
  const isAlreadyProxied = hostname.includes(getProxyHost(proxy));
  return isAlreadyProxied
    ? [directLink]
    : [{ label: 'PDF via your library', url: proxiedUrl }, directLink];
}

function getProxyHost(proxy: LibraryProxy): string {
  if (proxy.kind === 'host') return proxy.after;
  return parseWebUrl(proxy.prefix)?.hostname.replace(/^login\./, '') ?? '';
}
