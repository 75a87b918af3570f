import { slug } from './slug.js';

export function tableOfContents(headings) {
  return headings.map((heading) => `- [${heading}](#${slug(heading)})`).join('\n');
}
