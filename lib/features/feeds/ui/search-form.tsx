import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { Select, TextArea } from '@/lib/ui/kit/fields';
import { Stack } from '@/lib/ui/kit/layout';
import { useRoute } from '@/lib/ui/kit/routes';
import { Banner } from '@/lib/ui/kit/states';
import { parsePubmedQuery, type QueryParseResult } from '../pubmed-query';
import styles from './forms.module.css';
import { SearchPreview } from './search-preview';
import { submitOnEnter } from './submit-on-enter';

/** Maximum length of the default feed title, in characters. */
const MAX_TITLE_LENGTH = 80;

/** The fields for PubMed, and for each scope of an arXiv feed. */
const TARGETS = {
  pubmed: {
    name: 'PubMed',
    label: 'Add a PubMed search',
    placeholder: 'A query such as microglia AND tau[tiab], or the address of a search',
  },
  search: {
    name: 'arXiv',
    label: 'Add an arXiv search',
    placeholder: 'A query such as "dark matter" AND cat:hep-ph',
  },
  author: {
    name: 'arXiv authors',
    label: 'Add an arXiv author',
    placeholder: 'Given and family name',
  },
};
type Target = keyof typeof TARGETS;

/** Form that previews a search in PubMed or arXiv and then lets the user follow it. */
export function SearchForm(): ReactNode {
  // The popup cannot request arXiv's permission, so it opens this page with `scope` and `terms`.
  const { params } = useRoute();
  const initialTarget = (['search', 'author'] as const).find(
    (scope) => scope === params.get('scope'),
  );
  const [target, setTarget] = useState<Target>(initialTarget ?? 'pubmed');
  const [text, setText] = useState(params.get('terms') ?? '');
  const [parseResult, setParseResult] = useState<QueryParseResult>();
  const [submitCount, setSubmitCount] = useState(0);

  function updateText(newText: string): void {
    setText(newText);
    setParseResult(undefined);
  }

  return (
    <Stack>
      <form
        className={clsx(styles.inline, styles.withSelect)}
        onSubmit={(event) => {
          event.preventDefault();
          if (!text.trim()) return;
          setParseResult(
            target === 'pubmed'
              ? parsePubmedQuery(text)
              : { query: text.replace(/\s+/g, ' ').trim(), notes: [] },
          );
          setSubmitCount(submitCount + 1);
        }}
      >
        <TextArea
          label={TARGETS[target].label}
          placeholder={TARGETS[target].placeholder}
          autoFocus={initialTarget !== undefined}
          rows={text.length > MAX_TITLE_LENGTH ? 3 : 1}
          spellCheck={false}
          value={text}
          onChange={(event) => updateText(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        <Select
          label="Look in"
          value={target}
          onChange={(event) => {
            setTarget(event.target.value as Target);
            setParseResult(undefined);
          }}
        >
          {Object.entries(TARGETS).map(([value, { name }]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </Select>
        <Button type="submit" disabled={!text.trim()}>
          Preview
        </Button>
      </form>
      {parseResult && 'error' in parseResult && <Banner tone="error">{parseResult.error}</Banner>}
      {parseResult && 'query' in parseResult && (
        <SearchPreview
          key={submitCount}
          request={{
            ...(target === 'pubmed'
              ? { kind: 'search', query: parseResult.query }
              : { kind: 'arxiv', scope: target, terms: parseResult.query }),
            title: truncateText(parseResult.query, MAX_TITLE_LENGTH),
          }}
          notes={parseResult.notes}
          onFollowed={() => updateText('')}
        />
      )}
    </Stack>
  );
}

function truncateText(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}
