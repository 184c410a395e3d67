import { getIssns, type FakeJournal, type Paper } from './pubmed/paper';
import { stripTags } from './pubmed/record';
import { buildElement, escapeXml } from './responses';

/**
 * The publisher whose recorded feed gives the shape. `nature` is RSS 1.0 with a DOI, an ISSN, a date
 * and a teaser. `sciencedirect` has no DOI, date or abstract. `ieee` has an abstract but no DOI.
 */
export type FeedStyle = 'nature' | 'sciencedirect' | 'ieee';

const NAMESPACES = [
  'xmlns:dc="http://purl.org/dc/elements/1.1/"',
  'xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"',
  'xmlns:content="http://purl.org/rss/1.0/modules/content/"',
].join(' ');
const RDF_NAMESPACES = `xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" ${NAMESPACES}`;
const TEASER_WORD_COUNT = 12;

export function buildFeedXml(
  style: FeedStyle,
  origin: string,
  journal: FakeJournal,
  papers: Paper[],
): string {
  const items = papers
    .map((paper) => ITEM_BUILDERS[style](paper, `${origin}/articles/${paper.pmid}`))
    .join('');
  const link = buildElement('link', origin);
  if (style === 'nature') {
    const channel = [
      buildElement('title', escapeXml(journal.title)),
      link,
      buildElement('prism:publicationName', escapeXml(journal.title)),
      buildElement('prism:issn', getIssns(journal).at(-1)),
    ];
    const content = buildElement('channel', channel, `rdf:about="${origin}"`) + items;
    return buildElement('rdf:RDF', content, RDF_NAMESPACES);
  }
  const title =
    style === 'ieee' ? `${journal.title} - new TOC` : `ScienceDirect Publication: ${journal.title}`;
  const channel = buildElement('channel', [buildCdata('title', title), link, items]);
  return buildElement('rss', channel, `${NAMESPACES} version="2.0"`);
}

const ITEM_BUILDERS: Record<FeedStyle, (paper: Paper, url: string) => string> = {
  nature(paper, url) {
    const teaser = getAbstract(paper).split(' ').slice(0, TEASER_WORD_COUNT).join(' ');
    const date = formatDate(paper.createdOn, { day: '2-digit', month: 'long', year: 'numeric' });
    const citation = `<p>${paper.journal.title}, Published online: ${date}; <a href="${url}">doi:${paper.doi}</a></p>`;
    const fields = [
      buildCdata('title', getTitle(paper)),
      buildElement('link', url),
      buildCdata('content:encoded', citation + teaser),
      ...getNames(paper).map((name) => buildElement('dc:creator', escapeXml(name))),
      buildElement('dc:identifier', `doi:${paper.doi}`),
      buildElement('dc:date', paper.createdOn),
      buildElement('prism:doi', paper.doi),
    ];
    return buildElement('item', fields, `rdf:about="${url}"`);
  },
  sciencedirect(paper, url) {
    const names = getNames(paper).join(', ');
    const description = [
      `<p>Publication date: ${formatDate(paper.publishedOn, { month: 'long', year: 'numeric' })}</p>`,
      `<p><b>Source:</b> ${paper.journal.title}, Volume ${paper.volume}</p>`,
      buildElement('p', names && `Author(s): ${names}`),
    ];
    return buildElement('item', [
      buildCdata('title', getTitle(paper)),
      buildCdata('description', description.join('')),
      buildElement('link', `${url}?dgcid=rss_sd_all`),
      buildElement('guid', url, 'isPermaLink="false"'),
    ]);
  },
  ieee: (paper, url) =>
    buildElement('item', [
      buildCdata('title', getTitle(paper)),
      buildCdata('link', url),
      buildCdata('description', getAbstract(paper) || 'null'),
      buildCdata('pubDate', new Date(paper.createdOn).toUTCString().toUpperCase()),
      buildCdata('guid', url),
      buildElement('volume', paper.volume),
      buildElement('issue', 'null'),
      buildCdata(
        'authors',
        getNames(paper)
          .map((name) => `${name};`)
          .join(''),
      ),
    ]),
};

const buildCdata = (name: string, text: string): string => `<${name}><![CDATA[${text}]]></${name}>`;

const getTitle = ({ title }: Paper): string => title.replace(/\.$/, '');

const getAbstract = ({ abstract }: Paper): string =>
  abstract.map(({ text }) => stripTags(text)).join(' ');

const getNames = ({ authors }: Paper): string[] =>
  authors.map((author) => ('group' in author ? author.group : `${author.given} ${author.family}`));

const formatDate = (day: string, options: Intl.DateTimeFormatOptions): string =>
  new Date(day).toLocaleDateString('en-GB', { ...options, timeZone: 'UTC' });
