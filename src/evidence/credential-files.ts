/** Files whose place alone says that they hold credentials. Each is matched against the end of a path. */
const ALWAYS = [
  /\.env([._-][^/]*|~)?|[^/]+\.env|\.envrc(\.[^/]+)?|\.flaskenv|\.dev\.vars(\.[^/]+)?|\.secrets?/,
  /id_(rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)([._-][^/]*)?|[^/]+\.(p12|pfx|ppk|jks|keystore|kdbx)/,
  /[._]netrc|\.git-credentials|\.pgpass|\.my\.cnf|\.htpasswd|\.vault-token|\.s3cfg|\.boto|\.dockercfg/,
  /\.aws\/(credentials|(sso|cli)\/cache\/[^/]+)|\.azure\/[^/]*token[^/]*|\.kube\/config|kubeconfig/,
  /application_default_credentials\.json|client_secret[^/]*\.json|gcloud\/(credentials|access_tokens)\.db/,
  /\.docker\/config\.json|gh\/hosts\.yml|\.(cargo|gem)\/credentials(\.toml)?|credentials\.tfrc\.json/,
  /(\.codex|opencode)\/auth\.json|\.credentials\.json|oauth_creds\.json|[^/]+\.tfstate(\.backup)?/,
].map(({ source }) => new RegExp(`(^|/)(${source})$`, 'i'));

/** A blank to fill in, or a program or a page about such a file. */
const HARMLESS =
  /(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?|schema)s?([._-]|$)|\.md$|(?<!^\.env)\.([cm]?[jt]s|py|sh)$/i;

/** Files that are as often harmless, each with what gives its credential away. `$NAME` only points at one. */
const SOMETIMES: readonly (readonly [name: RegExp, content: RegExp])[] = [
  [/^\.(npmrc|yarnrc(\.yml)?)$/i, /(_auth|AuthToken|AuthIdent|_password)"?[ \t]*[=: ][ \t]*["']?[^\s"'$=:]/i],
  [/^\.pypirc$/i, /^[ \t]*password[ \t]*[=:][ \t]*[^\s$]/im],
  [/^[^.]+$|\.(pem|key|p8|asc)$/i, /^-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\r?\n(.+: .+\s+)*[A-Za-z\d+/\s]{40}/m],
  [/^master\.key$/i, /^[\da-f]{32}\s*$/],
  [/\.json$/i, /"private_key"\s*:\s*"-----BEGIN [A-Z ]*PRIVATE KEY-----\\n[A-Za-z\d+/]{40}/],
  [
    /^\.?(credentials?|secrets?|tokens?|auth)(\.(json|ya?ml|toml|ini))?$/i,
    /(key|token|secret|password)["']?[ \t]*[=:][ \t]*["']?[^\s"'$<{[]{8}/i,
  ],
];

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Whether a path, with `/` between its parts, is that of a well-known credential file. */
export function isCredentialFile(path: string): boolean {
  return ALWAYS.some((pattern) => pattern.test(path)) && !HARMLESS.test(nameOf(path));
}

/** Whether only its content can tell, as for an `.npmrc` or a `.pem`. */
export function mayHoldCredentials(path: string): boolean {
  return telltalesFor(path).length > 0;
}

/** `isCredentialFile`, and also the files that their content gives away. */
export function holdsCredentials(path: string, text: string): boolean {
  return isCredentialFile(path) || telltalesFor(path).some((content) => content.test(text));
}

function telltalesFor(path: string): RegExp[] {
  const name = nameOf(path);
  return HARMLESS.test(name) ? [] : SOMETIMES.flatMap(([pattern, content]) => (pattern.test(name) ? content : []));
}
