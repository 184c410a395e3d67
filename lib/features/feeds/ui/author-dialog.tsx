import { useState, type ReactNode } from 'react';
import type { Article } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import { Dialog } from '@/lib/ui/kit/dialog';
import { Choice, Select } from '@/lib/ui/kit/fields';
import { Row } from '@/lib/ui/kit/layout';
import { toArxivAuthorFeed } from '../arxiv-feeds';
import { buildAuthorQueries } from '../author-queries';
import { SearchPreview } from './search-preview';

const QUERY_HINTS = [
  'Fewer namesakes, but misses papers that print only initials',
  'Finds every paper, and those of everyone with these initials',
];

interface AuthorDialogProps {
  article: Article;
  onClose: () => void;
}

/** No author is preselected, so a name is sent only after the user selects it. */
export function AuthorDialog({ article, onClose }: AuthorDialogProps): ReactNode {
  const { authors, ids } = article;
  const [service, setService] = useState(isArxivDoi(ids.doi) ? 'arXiv' : 'PubMed');
  const [selectedAuthorIndex, setSelectedAuthorIndex] = useState('');
  const [queryIndex, setQueryIndex] = useState(0);
  const author = selectedAuthorIndex ? authors[Number(selectedAuthorIndex)] : undefined;
  const queries = author && service === 'PubMed' ? buildAuthorQueries(author) : [];
  const selectedQuery = queries.at(queryIndex);
  return (
    <Dialog title="Follow an author" onClose={onClose}>
      <Row role="radiogroup" aria-label="Where to look">
        {['PubMed', 'arXiv'].map((name) => (
          <Choice
            key={name}
            type="radio"
            name="service"
            label={name}
            checked={name === service}
            onChange={() => setService(name)}
          />
        ))}
      </Row>
      <Select
        label="Author"
        hint={`Their new papers in ${service} join your inbox, whatever the ${service === 'arXiv' ? 'category' : 'journal'}. Those below the line are grouped at its end.`}
        value={selectedAuthorIndex}
        onChange={({ target }) => {
          setSelectedAuthorIndex(target.value);
          setQueryIndex(0);
        }}
      >
        <option value="">Choose…</option>
        {authors.map((candidate, index) => (
          <option key={index} value={index}>
            {buildAuthorQueries(candidate)[0].name}
          </option>
        ))}
      </Select>
      {queries.length > 1 && (
        <fieldset>
          <legend>Look for</legend>
          {queries.map(({ name }, index) => (
            <Choice
              key={name}
              type="radio"
              name="form"
              label={name}
              hint={QUERY_HINTS[index]}
              checked={index === queryIndex}
              onChange={() => setQueryIndex(index)}
            />
          ))}
        </fieldset>
      )}
      {selectedQuery && (
        <SearchPreview
          request={{ kind: 'author', query: selectedQuery.query, title: selectedQuery.name }}
          onFollowed={onClose}
        />
      )}
      {author && service === 'arXiv' && (
        <SearchPreview request={toArxivAuthorFeed(author)} onFollowed={onClose} />
      )}
    </Dialog>
  );
}
