// Prints the search metrics reported in docs/figures.md. Tune only with --tuning, which excludes
// the held-out half.
import { evaluateCitationSuggestions } from './discovery/passage-quality';
import { evaluateSearch } from './discovery/search-quality';

console.log('Mean average precision, with a subject heading as the query');
console.table(await evaluateSearch(process.argv.includes('--tuning')));
console.log('Papers to cite for a pasted passage');
console.table(await evaluateCitationSuggestions());
