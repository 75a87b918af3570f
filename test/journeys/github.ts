import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = 'made-up-token-0123456789';

/**
 * GitHub's issue API on loopback, as it is documented: no idempotency, pull requests among the issues, only open
 * ones unless asked, newest first, and pages that are linked by the repository's number.
 * Each of `mishaps` takes over one creation, and is given `create` and `answer`.
 */
export async function fakeGitHub() {
  const [issues, requests, mishaps] = [[], [], []];
  const repos = ['acme/shop', 'acme/other'];
  const add = (repo, fields) => {
    const number = issues.length + 1;
    const url = `https://github.com/${repo}/issues/${number}`;
    issues.push({ repo, number, html_url: url, state: 'open', updated_at: new Date().toISOString(), ...fields });
    return issues.at(-1);
  };
  const server = createServer(async (request, response) => {
    const answer = (status, body, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(body));
    const { pathname, searchParams: query } = new URL(request.url, api);
    requests.push(`${request.method} ${pathname}`);
    const repo = repos.find((name, id) => [`/repos/${name}/issues`, `/repositories/${id}/issues`].includes(pathname));
    if (!request.headers['user-agent']) return answer(403, { message: 'A User-Agent is required' });
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return answer(401, { message: 'Bad credentials' });
    if (!repo) return answer(404, { message: 'Not Found' });
    if (request.method === 'POST') {
      const { title, body } = await json(request);
      if (!title || title.length > 256 || body.length > 65_536) return answer(422, { message: 'Validation Failed' });
      const create = () => add(repo, { title, body });
      return mishaps.length > 0 ? mishaps.shift()({ create, answer }) : answer(201, create());
    }
    const [size, page] = [Math.min(Number(query.get('per_page') ?? 30), 100), Number(query.get('page') ?? 1)];
    const listed = issues
      .filter((issue) => issue.repo === repo && [issue.state, 'all'].includes(query.get('state') ?? 'open'))
      .filter((issue) => Date.parse(issue.updated_at) >= Date.parse(query.get('since') ?? '1970'))
      .toReversed();
    query.set('page', String(page + 1));
    const link = `<${api}/repositories/${repos.indexOf(repo)}/issues?${query}>; rel="next"`;
    return answer(200, listed.slice((page - 1) * size, page * size), listed.length > page * size ? { link } : {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const api = `http://127.0.0.1:${server.address().port}`;
  const env = { CRASHTEST_GITHUB_API: api, CRASHTEST_GITHUB_TOKEN: TOKEN, CRASHTEST_GITHUB_REPOS: 'acme/shop' };
  return { api, env, issues, requests, mishaps, add };
}
